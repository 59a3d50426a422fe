; CHECK: --mtriple=spirv64
; HAS: OpEntryPoint Kernel
; HAS: OpTypePointer CrossWorkgroup
; HAS: OpTypePointer Workgroup
; HAS: OpControlBarrier
; LACKS: OpGenericCastToPtr
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv64 -O0
; HAS: OpPtrCastToGeneric
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=reverse --group-size=4 --args=[1,2,3,4]
; HAS: "buffer":[4,3,2,1]

target triple = "nvptx64-nvidia-cuda"

@last = addrspace(4) constant i32 3
@tile = internal addrspace(3) global [4 x i32] undef

define ptx_kernel void @reverse(ptr %data) {
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %mine = getelementptr inbounds i32, ptr %data, i32 %i
  %x = load i32, ptr %mine
  %slot = getelementptr inbounds [4 x i32], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 0, i32 %i
  store i32 %x, ptr %slot
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %last = load i32, ptr addrspacecast (ptr addrspace(4) @last to ptr)
  %j = sub i32 %last, %i
  %other = getelementptr inbounds [4 x i32], ptr addrspacecast (ptr addrspace(3) @tile to ptr), i32 0, i32 %j
  %y = load i32, ptr %other
  store i32 %y, ptr %mine
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32)

; CHECK: --mtriple=spirv
; HAS: OpEntryPoint GLCompute
; HAS: LocalSize 8 1 1
; HAS: NoContraction
; HAS: OpControlBarrier
; HAS: OpAtomicIAdd
; HAS: FMix
; HAS: FindUMsb
; LACKS: Linkage
; TOOL: spirv-as --target-env vulkan1.2 %s -o %t
; TOOL: spirv-val --target-env vulkan1.2 %t
; CHECK: --mtriple=spirv -O0
; TOOL: spirv-as --target-env vulkan1.2 %s -o %t
; TOOL: spirv-val --target-env vulkan1.2 %t
; CHECK: --mtriple=spirv-unknown-vulkan1.0
; TOOL: spirv-as --target-env vulkan1.0 %s -o %t
; TOOL: spirv-val --target-env vulkan1.0 %t
; CHECK: run --mtriple=spirv --check-passes --entry=main --group-size=8

%Light = type { <3 x float>, [4 x float], i32 }

@weights = private unnamed_addr addrspace(10) constant [4 x float] [float 1.0, float 2.0, float 3.0, float 4.0]
@tile = internal addrspace(3) global [8 x [2 x float]] undef
@count = internal addrspace(3) global i32 undef
@result = internal addrspace(10) global float 0.0

define internal float @first(ptr %light) noinline {
  %p = getelementptr inbounds i8, ptr %light, i64 16
  %x = load float, ptr %p
  ret float %x
}

define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="8,1,1" {
  %light = alloca %Light
  %copy = alloca [4 x float]
  call void @llvm.memset.p0.i64(ptr align 16 %light, i8 0, i64 48, i1 false)
  call void @llvm.memcpy.p0.p10.i64(ptr align 4 %copy, ptr addrspace(10) align 4 @weights, i64 16, i1 false)
  %i = call i32 @llvm.spv.thread.id.in.group.i32(i32 0)
  %size = call i32 @llvm.spv.workgroup.size.i32(i32 0)
  %lane = and i32 %i, 3
  %offset = shl nuw nsw i32 %lane, 2
  %from = getelementptr inbounds i8, ptr %copy, i32 %offset
  %weight = load float, ptr %from
  %array = getelementptr inbounds i8, ptr %light, i64 16
  %to = getelementptr inbounds float, ptr %array, i32 %lane
  store float %weight, ptr %to
  %row = getelementptr inbounds [2 x float], ptr addrspace(3) @tile, i32 %i
  %second = getelementptr inbounds i8, ptr addrspace(3) %row, i64 4
  store i32 %size, ptr addrspace(3) %second
  store atomic i32 0, ptr addrspace(3) @count seq_cst, align 4
  call void @llvm.spv.group.memory.barrier.with.group.sync()
  %zeros = call i32 @llvm.ctlz.i32(i32 %i, i1 false)
  %old = atomicrmw add ptr addrspace(3) @count, i32 %zeros seq_cst
  %x = call float @first(ptr %light)
  %square = fmul float %x, %x
  %mixed = call float @llvm.spv.lerp.f32(float %x, float %square, float 0.5)
  store float %mixed, ptr addrspace(10) @result
  ret void
}

declare i32 @llvm.spv.thread.id.in.group.i32(i32)
declare i32 @llvm.spv.workgroup.size.i32(i32)
declare void @llvm.spv.group.memory.barrier.with.group.sync()
declare float @llvm.spv.lerp.f32(float, float, float)

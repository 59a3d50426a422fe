; RUN: --mtriple=spirv64
; HAS: ContractionOff
; CHECK: --mtriple=spirv64
; HAS: OpMemoryModel Physical64 OpenCL
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32
; HAS: OpMemoryModel Physical32 OpenCL
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32 -O0
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv64v1.0-unknown-unknown
; HAS: Version: 1.0
; LACKS: NoSignedWrap
; TOOL: spirv-as --target-env spv1.0 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv64 --filetype=obj
; TOOL: spirv-val %s
; CHECK: run --mtriple=spirv32 --check-passes --entry=saxpy --group-size=2 --args=2.0,[1.0,2.0],[10.0,20.0]
; HAS: "buffer":[12.0,24.0]

define spir_kernel void @saxpy(float %a, ptr addrspace(1) readonly %x, ptr addrspace(1) %y) {
  %i = call i32 @_Z13get_global_idj(i32 0)
  %offset = shl nsw i32 %i, 2
  %px = getelementptr inbounds i8, ptr addrspace(1) %x, i32 %offset
  %py = getelementptr inbounds float, ptr addrspace(1) %y, i32 %i
  %xi = load float, ptr addrspace(1) %px, align 4
  %yi = load float, ptr addrspace(1) %py, align 4
  %product = fmul float %a, %xi
  %sum = fadd float %product, %yi
  store float %sum, ptr addrspace(1) %py, align 4
  ret void
}

declare i32 @_Z13get_global_idj(i32)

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

; ---- expected ----
; $ --mtriple=spirv64
; ; SPIR-V
; ; Version: 1.4
; ; Bound: 24
;           OpCapability Kernel
;           OpCapability Addresses
;           OpCapability Int64
;           OpCapability Linkage
;           OpMemoryModel Physical64 OpenCL
;           OpEntryPoint Kernel %5 "saxpy" %13
;           OpExecutionMode %5 ContractionOff
;           OpName %5 "saxpy"
;           OpName %13 "__spirv_BuiltInGlobalInvocationId"
;           OpDecorate %7 FuncParamAttr NoWrite
;           OpDecorate %13 BuiltIn GlobalInvocationId
;           OpDecorate %13 LinkageAttributes "__spirv_BuiltInGlobalInvocationId" Import
;      %1 = OpTypeVoid
;      %2 = OpTypeFloat 32
;      %3 = OpTypePointer CrossWorkgroup %2
;      %4 = OpTypeFunction %1 %2 %3 %3
;     %10 = OpTypeInt 64 0
;     %11 = OpTypeVector %10 3
;     %12 = OpTypePointer Input %11
;     %13 = OpVariable %12 Input
;     %16 = OpTypeInt 32 0
;
;      %5 = OpFunction %1 None %4
;      %6 = OpFunctionParameter %2
;      %7 = OpFunctionParameter %3
;      %8 = OpFunctionParameter %3
;      %9 = OpLabel
;     %14 = OpLoad %11 %13
;     %15 = OpCompositeExtract %10 %14 0
;     %17 = OpUConvert %16 %15
;     %18 = OpInBoundsPtrAccessChain %3 %7 %17
;     %19 = OpInBoundsPtrAccessChain %3 %8 %17
;     %20 = OpLoad %2 %18 Aligned 4
;     %21 = OpLoad %2 %19 Aligned 4
;     %22 = OpFMul %2 %6 %20
;     %23 = OpFAdd %2 %22 %21
;           OpStore %19 %23 Aligned 4
;           OpReturn
;           OpFunctionEnd

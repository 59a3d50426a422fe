; CHECK: --mtriple=spirv64
; HAS: FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast
; HAS: LocalSize 8 4 1
; HAS: VecTypeHint 262149
; LACKS: ContractionOff
; LACKS: OpCapability Int64
; LACKS: OpCapability Linkage
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define spir_kernel void @k(ptr addrspace(1) %p, float %x) !reqd_work_group_size !0 !vec_type_hint !1 {
  %square = fmul fast float %x, %x
  %sum = fadd contract float %square, %x
  store float %sum, ptr addrspace(1) %p
  ret void
}

!0 = !{i32 8, i32 4, i32 1}
!1 = !{<4 x float> undef, i32 0}

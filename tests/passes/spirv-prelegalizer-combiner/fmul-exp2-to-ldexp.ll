; RUN: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: G_FLDEXP %0, %1
; CHECK: --mtriple=spirv64
; HAS: ldexp
; LACKS: exp2
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: Ldexp
; LACKS: Exp2

define float @intrinsic(float %x, i32 %n) {
  %f = sitofp i32 %n to float
  %p = call float @llvm.exp2.f32(float %f)
  %r = fmul reassoc float %x, %p
  ret float %r
}

define <2 x float> @opencl(<2 x float> %x, <2 x i64> %n) {
  %f = sitofp <2 x i64> %n to <2 x float>
  %p = call <2 x float> @_Z4exp2Dv2_f(<2 x float> %f)
  %r = fmul fast <2 x float> %p, %x
  ret <2 x float> %r
}

declare <2 x float> @_Z4exp2Dv2_f(<2 x float>)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @intrinsic ***
;  bb.0.0:
;    %0:float, %1:i32 = G_ARGUMENTS
; -  %2:float = G_SITOFP %1
; -  %3:float = G_FEXP2 %2
; -  %4:float = reassoc G_FMUL %0, %3
; +  %4:float = reassoc G_FLDEXP %0, %1
;    G_RET %4
;  }
; applied fmul-exp2-to-ldexp: %0 is scaled by 2 to the integer %1
; ; *** spirv-prelegalizer-combiner on @opencl ***
;  bb.0.0:
;    %0:<2 x float>, %1:<2 x i64> = G_ARGUMENTS
; -  %2:<2 x float> = G_SITOFP %1
; -  %3:<2 x float> = G_FEXP2 %2
; -  %4:<2 x float> = fast G_FMUL %3, %0
; +  %4:<2 x float> = fast G_FLDEXP %0, %1
;    G_RET %4
;  }
; applied fmul-exp2-to-ldexp: %0 is scaled by 2 to the integer %1

; RUN: --mtriple=spirv-unknown-vulkan --explain=spirv-prelegalizer-combiner
; HAS: G_FFACEFORWARD %0, %1, %2
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: FaceForward
; LACKS: OpSelect
; LACKS: OpDot
; TOOL: spirv-as %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: faceforward exists only in Vulkan
; LACKS: G_FFACEFORWARD

define <3 x float> @plain(<3 x float> %n, <3 x float> %i, <3 x float> %g) {
  %dot = call float @llvm.spv.fdot.v3f32(<3 x float> %i, <3 x float> %g)
  %faces = fcmp olt float %dot, 0.0
  %flipped = fneg <3 x float> %n
  %r = select i1 %faces, <3 x float> %n, <3 x float> %flipped
  ret <3 x float> %r
}

define float @zero_first_and_times_minus_one(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp ogt float 0.0, %dot
  %flipped = fmul float %n, -1.0
  %r = select i1 %faces, float %n, float %flipped
  ret float %r
}

define <2 x float> @constants_and_unordered(<2 x float> %i, <2 x float> %g) {
  %dot = call float @_Z3dotDv2_fS_(<2 x float> %i, <2 x float> %g)
  %faces = fcmp nnan ult float %dot, 0.0
  %r = select i1 %faces, <2 x float> <float 1.0, float -0.0>, <2 x float> <float -1.0, float 0.0>
  ret <2 x float> %r
}

; The true operand is the normal, although it is the one that is negated.
define float @negated_first(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp olt float %dot, 0.0
  %flipped = fneg float %n
  %r = select i1 %faces, float %flipped, float %n
  ret float %r
}

declare float @llvm.spv.fdot.v3f32(<3 x float>, <3 x float>)
declare float @_Z3dotDv2_fS_(<2 x float>, <2 x float>)

; ---- expected ----
; $ --mtriple=spirv-unknown-vulkan --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @plain ***
;  bb.0.0:
;    %0:<3 x float>, %1:<3 x float>, %2:<3 x float> = G_ARGUMENTS
; -  %3:float = G_FDOTPROD %1, %2
; -  %4:i1 = G_FCMP floatpred(olt), %3, float 0.000000e+00
; -  %5:<3 x float> = G_FNEG %0
; -  %6:<3 x float> = G_SELECT %4, %0, %5
; +  %6:<3 x float> = G_FFACEFORWARD %0, %1, %2
;    G_RET %6
;  }
; applied select-to-faceforward: %0 is negated unless a dot product is below zero
; ; *** spirv-prelegalizer-combiner on @zero_first_and_times_minus_one ***
;  bb.0.0:
;    %0:float, %1:float, %2:float = G_ARGUMENTS
; -  %3:float = G_FMUL %1, %2
; -  %4:i1 = G_FCMP floatpred(ogt), float 0.000000e+00, %3
; -  %5:float = G_FMUL %0, float -1.000000e+00
; -  %6:float = G_SELECT %4, %0, %5
; +  %6:float = G_FFACEFORWARD %0, %1, %2
;    G_RET %6
;  }
; applied select-to-faceforward: %0 is negated unless a dot product is below zero
; ; *** spirv-prelegalizer-combiner on @constants_and_unordered ***
;  bb.0.0:
;    %0:<2 x float>, %1:<2 x float> = G_ARGUMENTS
; -  %2:float = G_FDOTPROD %0, %1
; -  %3:i1 = nnan G_FCMP floatpred(ult), %2, float 0.000000e+00
; -  %4:<2 x float> = G_SELECT %3, <2 x float> <float 1.000000e+00, float -0.000000e+00>, <2 x float> <float -1.000000e+00, float 0.000000e+00>
; +  %4:<2 x float> = G_FFACEFORWARD <2 x float> <float 1.000000e+00, float -0.000000e+00>, %0, %1
;    G_RET %4
;  }
; applied select-to-faceforward: a constant is negated unless a dot product is below zero
; ; *** spirv-prelegalizer-combiner on @negated_first ***
;  bb.0.0:
;    %0:float, %1:float, %2:float = G_ARGUMENTS
; -  %3:float = G_FMUL %1, %2
; -  %4:i1 = G_FCMP floatpred(olt), %3, float 0.000000e+00
;    %5:float = G_FNEG %0
; -  %6:float = G_SELECT %4, %5, %0
; +  %6:float = G_FFACEFORWARD %5, %1, %2
;    G_RET %6
;  }
; applied select-to-faceforward: %5 is negated unless a dot product is below zero

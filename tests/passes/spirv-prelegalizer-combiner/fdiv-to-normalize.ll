; RUN: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: G_FNORMALIZE %0
; CHECK: --mtriple=spirv64
; HAS: normalize
; LACKS: OpFDiv
; LACKS: length
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: Normalize
; LACKS: OpFDiv
; LACKS: Length

define <4 x float> @shuffled(<4 x float> %v) {
  %l = call float @_Z6lengthDv4_f(<4 x float> %v)
  %first = insertelement <4 x float> poison, float %l, i32 0
  %all = shufflevector <4 x float> %first, <4 x float> poison, <4 x i32> zeroinitializer
  %n = fdiv nnan <4 x float> %v, %all
  ret <4 x float> %n
}

define <2 x float> @inserted(<2 x float> %v) {
  %l = call float @llvm.spv.length.v2f32(<2 x float> %v)
  %first = insertelement <2 x float> poison, float %l, i32 0
  %all = insertelement <2 x float> %first, float %l, i32 1
  %n = fdiv nnan <2 x float> %v, %all
  ret <2 x float> %n
}

declare float @_Z6lengthDv4_f(<4 x float>)
declare float @llvm.spv.length.v2f32(<2 x float>)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @shuffled ***
;  bb.0.0:
;    %0:<4 x float> = G_ARGUMENTS
; -  %1:float = G_FLENGTH %0
; -  %2:<4 x float> = G_INSERT_VECTOR_ELT <4 x float> poison, %1, i32 0
; -  %3:<4 x float> = G_SHUFFLE_VECTOR %2, <4 x float> poison, 0, 0, 0, 0
; -  %4:<4 x float> = nnan G_FDIV %0, %3
; +  %4:<4 x float> = nnan G_FNORMALIZE %0
;    G_RET %4
;  }
; applied fdiv-to-normalize: %0 is divided by its own length
; ; *** spirv-prelegalizer-combiner on @inserted ***
;  bb.0.0:
;    %0:<2 x float> = G_ARGUMENTS
; -  %1:float = G_FLENGTH %0
; -  %2:<2 x float> = G_INSERT_VECTOR_ELT <2 x float> poison, %1, i32 0
; -  %3:<2 x float> = G_INSERT_VECTOR_ELT %2, %1, i32 1
; -  %4:<2 x float> = nnan G_FDIV %0, %3
; +  %4:<2 x float> = nnan G_FNORMALIZE %0
;    G_RET %4
;  }
; applied fdiv-to-normalize: %0 is divided by its own length

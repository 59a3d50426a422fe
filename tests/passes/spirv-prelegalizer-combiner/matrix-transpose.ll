; The rule is a lowering, so it runs at -O0 too.
; RUN: --mtriple=spirv64 -O0 --explain=spirv-prelegalizer-combiner
; HAS: G_SHUFFLE_VECTOR
; CHECK: --mtriple=spirv-unknown-vulkan
; TOOL: spirv-as %s -o %t
; TOOL: spirv-val %t

define <6 x float> @two_by_three(<6 x float> %m) {
  %t = call <6 x float> @llvm.matrix.transpose.v6f32(<6 x float> %m, i32 2, i32 3)
  ret <6 x float> %t
}

define <4 x float> @one_row(<4 x float> %m) {
  %t = call <4 x float> @llvm.matrix.transpose.v4f32(<4 x float> %m, i32 1, i32 4)
  ret <4 x float> %t
}

; ---- expected ----
; $ --mtriple=spirv64 -O0 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @two_by_three ***
;  bb.0.0:
;    %0:<6 x float> = G_ARGUMENTS
; -  %1:<6 x float> = G_MATRIX_TRANSPOSE %0, i32 2, i32 3
; +  %1:<6 x float> = G_SHUFFLE_VECTOR %0, <6 x float> undef, 0, 2, 4, 1, 3, 5
;    G_RET %1
;  }
; applied matrix-transpose: Transposing only reorders the lanes, so it is one shuffle, or nothing at all for a single row or column.
; ; *** spirv-prelegalizer-combiner on @one_row ***
;  bb.0.0:
;    %0:<4 x float> = G_ARGUMENTS
; -  %1:<4 x float> = G_MATRIX_TRANSPOSE %0, i32 1, i32 4
; -  G_RET %1
; +  G_RET %0
;  }
; applied matrix-transpose: Transposing only reorders the lanes, so it is one shuffle, or nothing at all for a single row or column.

; The rule is a lowering, so it runs at -O0 too.
; RUN: --mtriple=spirv64 -O0 --explain=spirv-prelegalizer-combiner
; HAS: G_FDOTPROD
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: OpDot
; TOOL: spirv-as %s -o %t
; TOOL: spirv-val %t

define <2 x float> @matrix_times_vector(<4 x float> %m, <2 x float> %v) {
  %p = call <2 x float> @llvm.matrix.multiply.v2f32.v4f32.v2f32(<4 x float> %m, <2 x float> %v, i32 2, i32 2, i32 1)
  ret <2 x float> %p
}

; ---- expected ----
; $ --mtriple=spirv64 -O0 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @matrix_times_vector ***
;  bb.0.0:
;    %0:<4 x float>, %1:<2 x float> = G_ARGUMENTS
; -  %2:<2 x float> = G_MATRIX_MULTIPLY %0, %1, i32 2, i32 2, i32 1
; +  %3:<2 x float> = G_SHUFFLE_VECTOR %0, <4 x float> undef, 0, 2
; +  %4:<2 x float> = G_SHUFFLE_VECTOR %0, <4 x float> undef, 1, 3
; +  %5:<2 x float> = G_SHUFFLE_VECTOR %1, <2 x float> undef, 0, 1
; +  %6:float = G_FDOTPROD %3, %5
; +  %7:float = G_FDOTPROD %4, %5
; +  %2:<2 x float> = G_BUILD_VECTOR %6, %7
;    G_RET %2
;  }
; applied matrix-multiply: Each element of a matrix product is the dot product of a row of the left matrix and a column of the right.

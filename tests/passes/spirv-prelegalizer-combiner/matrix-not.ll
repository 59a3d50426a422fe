; Integers have no dot product, and a single row needs no shuffle.
; CHECK: --mtriple=spirv64
; HAS: OpIMul
; LACKS: OpDot
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define <4 x i32> @integers(<4 x i32> %a, <4 x i32> %b) {
  %row = call <4 x i32> @llvm.matrix.transpose.v4i32(<4 x i32> %a, i32 1, i32 4)
  %p = call <4 x i32> @llvm.matrix.multiply.v4i32.v4i32.v4i32(<4 x i32> %row, <4 x i32> %b, i32 2, i32 2, i32 2)
  ret <4 x i32> %p
}

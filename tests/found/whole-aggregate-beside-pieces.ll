; SPIR-V keeps the array whole and splits the `i128`, so there are more operands than parameters but fewer than leaves.
; CHECK: --mtriple=spirv64

define float @f([3 x float] %array, i128 %wide) {
  %first = extractvalue [3 x float] %array, 0
  ret float %first
}

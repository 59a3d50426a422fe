; CHECK: --mtriple=spirv64
; HAS: OpFMul
; LACKS: degrees

define float @nearly(float %x) {
  %d = fmul float %x, 57.25
  ret float %d
}

define <2 x float> @one_lane_only(<2 x float> %x) {
  %d = fmul <2 x float> %x, <float 0x404CA5DC20000000, float 1.0>
  ret <2 x float> %d
}

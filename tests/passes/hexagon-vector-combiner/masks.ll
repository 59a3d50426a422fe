; The comparison of halves stays in one pair. That of floats has no vector instruction, so it is left alone.
; CHECK: --mtriple=hexagon --explain=hexagon-vector-combiner
; HAS: applied lane-mask
; LACKS: on @floats
; CHECK: --mtriple=hexagon -o -
; HAS: vmaxh(
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

define <4 x i16> @halves(<4 x i16> %x, <4 x i16> %y) {
  %less = icmp slt <4 x i16> %x, %y
  %mask = sext <4 x i1> %less to <4 x i16>
  ret <4 x i16> %mask
}

define <2 x i32> @floats(<2 x float> %x, <2 x float> %y) {
  %less = fcmp olt <2 x float> %x, %y
  %mask = sext <2 x i1> %less to <2 x i32>
  ret <2 x i32> %mask
}

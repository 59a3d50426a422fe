; CHECK: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; LACKS: redundant-mask
; LACKS: redundant-extend
; CHECK: --mtriple=spirv64
; HAS: OpBitwiseAnd
; HAS: OpSConvert

define i32 @mask(i32 %x) {
  %top = lshr i32 %x, 23
  %byte = and i32 %top, 255
  ret i32 %byte
}

define i32 @sign_is_unknown(i32 %x) {
  %top = lshr i32 %x, 24
  %byte = trunc i32 %top to i8
  %word = sext i8 %byte to i32
  ret i32 %word
}

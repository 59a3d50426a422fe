; The limit counts across functions.
; CHECK: --mtriple=hexagon --explain=hexagon-split-double --max-hsdr=1
; HAS: so it is split
; HAS: `--max-hsdr` allows no more splits
; CHECK: --mtriple=hexagon --explain=hexagon-split-double --max-hsdr=2
; LACKS: allows no more splits
; CHECK: run --mtriple=hexagon --entry=second --args=-5 --check-passes
; HAS: "value":-4}

define i32 @first(i32 %x) {
  %wide = sext i32 %x to i64
  %mixed = xor i64 %wide, 4294967295
  %high = lshr i64 %mixed, 32
  %low = trunc i64 %mixed to i32
  %top = trunc i64 %high to i32
  %r = mul i32 %low, %top
  ret i32 %r
}

define i32 @second(i32 %x) {
  %wide = sext i32 %x to i64
  %mixed = xor i64 %wide, 4294967295
  %high = lshr i64 %mixed, 32
  %low = trunc i64 %mixed to i32
  %top = trunc i64 %high to i32
  %r = mul i32 %low, %top
  ret i32 %r
}

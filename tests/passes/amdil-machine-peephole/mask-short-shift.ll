; The sum wraps, and leaves a carry above the i16 in its lane. Without the mask, the shift brings that down.
; CHECK: --mtriple=amdil --explain=amdil-machine-peephole
; HAS: mask-short-shift
; HAS: LOADCONST_i32 i32 65535
; HAS: BINARY_AND_v4i32
; HAS: USHRVEC
; CHECK: run --mtriple=amdil --entry=mean --args=60000,10000 --check-passes
; HAS: 2232
; CHECK: run --mtriple=amdil --entry=mean --args=60000,10000 --disable-rule=mask-short-shift
; HAS: 35000
; CHECK: run --mtriple=amdil --entry=mean --args=60000,10000 --disable-rule=mask-short-shift --check-passes
; HAS: error: `amdil-machine-peephole` changed the result
; CHECK: run --mtriple=amdil --entry=lanes --args=60000,10000 -O0 --check-passes
; HAS: 2232
; CHECK: run --mtriple=amdil --entry=lanes --args=60000,10000 -O0 --disable-rule=mask-short-shift
; HAS: 35000

define i32 @mean(i32 %x, i32 %y) {
  %a = trunc i32 %x to i16
  %b = trunc i32 %y to i16
  %sum = add i16 %a, %b
  %half = lshr i16 %sum, 1
  %r = zext i16 %half to i32
  ret i32 %r
}

define i32 @lanes(i32 %x, i32 %y) {
  %first = insertelement <4 x i32> zeroinitializer, i32 %x, i32 2
  %second = insertelement <4 x i32> zeroinitializer, i32 %y, i32 2
  %a = trunc <4 x i32> %first to <4 x i16>
  %b = trunc <4 x i32> %second to <4 x i16>
  %sum = add <4 x i16> %a, %b
  %shifted = lshr <4 x i16> %sum, <i16 3, i16 2, i16 1, i16 0>
  %half = extractelement <4 x i16> %shifted, i32 2
  %r = zext i16 %half to i32
  ret i32 %r
}

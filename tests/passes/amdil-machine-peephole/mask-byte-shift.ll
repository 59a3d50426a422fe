; The sum wraps, and leaves a carry above the i8 in its lane. Without the mask, the shift brings that down.
; CHECK: --mtriple=amdil --explain=amdil-machine-peephole
; HAS: mask-byte-shift
; HAS: LOADCONST_i32 i32 255
; HAS: BINARY_AND_v4i32
; HAS: USHRVEC
; CHECK: run --mtriple=amdil --entry=mean --args=200,100 --check-passes
; HAS: 22
; CHECK: run --mtriple=amdil --entry=mean --args=200,100 --disable-rule=mask-byte-shift
; HAS: 150
; CHECK: run --mtriple=amdil --entry=mean --args=200,100 --disable-rule=mask-byte-shift --check-passes
; HAS: error: `amdil-machine-peephole` changed the result
; CHECK: run --mtriple=amdil --entry=lanes --args=200,100 -O0 --check-passes
; HAS: 22
; CHECK: run --mtriple=amdil --entry=lanes --args=200,100 -O0 --disable-rule=mask-byte-shift
; HAS: 150

define i32 @mean(i32 %x, i32 %y) {
  %a = trunc i32 %x to i8
  %b = trunc i32 %y to i8
  %sum = add i8 %a, %b
  %half = lshr i8 %sum, 1
  %r = zext i8 %half to i32
  ret i32 %r
}

define i32 @lanes(i32 %x, i32 %y) {
  %first = insertelement <4 x i32> zeroinitializer, i32 %x, i32 2
  %second = insertelement <4 x i32> zeroinitializer, i32 %y, i32 2
  %a = trunc <4 x i32> %first to <4 x i8>
  %b = trunc <4 x i32> %second to <4 x i8>
  %sum = add <4 x i8> %a, %b
  %shifted = lshr <4 x i8> %sum, <i8 3, i8 2, i8 1, i8 0>
  %half = extractelement <4 x i8> %shifted, i32 2
  %r = zext i8 %half to i32
  ret i32 %r
}

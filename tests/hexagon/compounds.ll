; Multiply-accumulate, shift-accumulate and fields are one instruction each.
; CHECK: --mtriple=hexagon -o -
; HAS: += mpy(r2,r3)
; HAS: ^= asl(r0,#13)
; HAS: extractu(r0,#5,#7)
; HAS: addasl(r0,r1,#3)
; HAS: satub(r0)
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t
; CHECK: --mtriple=hexagon -O0 -o -
; LACKS: ^=
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

declare i32 @llvm.smin.i32(i32, i32)
declare i32 @llvm.smax.i32(i32, i32)

define i64 @mac(i64 %sum, i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %sum, %product
  ret i64 %r
}

define i32 @xorshift(i32 %x) {
  %shifted = shl i32 %x, 13
  %r = xor i32 %x, %shifted
  ret i32 %r
}

define i32 @field(i32 %x) {
  %shifted = lshr i32 %x, 7
  %r = and i32 %shifted, 31
  ret i32 %r
}

define ptr @element(ptr %p, i32 %i) {
  %r = getelementptr i64, ptr %p, i32 %i
  ret ptr %r
}

define i32 @clamp(i32 %x) {
  %positive = call i32 @llvm.smax.i32(i32 %x, i32 0)
  %r = call i32 @llvm.smin.i32(i32 %positive, i32 255)
  ret i32 %r
}

; Division is slow, and by a constant it
; is not needed. Nor has the chip any
; 24-bit registers, or loads.

define i32 @digits(ptr %p) {
entry:
  %packed = load i24, ptr %p
  %half = lshr i24 %packed, 1
  %x = zext i24 %half to i32
  %tens = udiv i32 %x, 10
  %units = urem i32 %x, 10
  %sum = add i32 %tens, %units
  ret i32 %sum
}

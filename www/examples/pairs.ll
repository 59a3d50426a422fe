; 64-bit values on a 32-bit machine. In
; @swap_halves they are really two words;
; in @rotate the bits cross between them.

define i64 @swap_halves(i64 %x, i32 %key) {
entry:
  %high = lshr i64 %x, 32
  %low = shl i64 %x, 32
  %wide = zext i32 %key to i64
  %keyed = xor i64 %high, %wide
  %swapped = xor i64 %low, %keyed
  ret i64 %swapped
}

define i64 @rotate(i64 %x, i64 %y) {
entry:
  %left = shl i64 %x, 13
  %right = lshr i64 %y, 51
  %mixed = xor i64 %left, %right
  ret i64 %mixed
}

; 64-bit values on a 32-bit machine. In
; @swap_halves they are really two words;
; in @shuffle, bits cross between them.

define i64 @swap_halves(i64 %x, i32 %mask) {
entry:
  %high = lshr i64 %x, 32
  %low = shl i64 %x, 32
  %swapped = or i64 %high, %low
  %wide = zext i32 %mask to i64
  %flipped = xor i64 %swapped, %wide
  ret i64 %flipped
}

define i64 @shuffle(i64 %x) {
entry:
  %left = shl i64 %x, 13
  %right = ashr i64 %left, 7
  %back = lshr i64 %right, 3
  ret i64 %back
}

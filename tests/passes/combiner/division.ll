; RUN: --mtriple=nvptx64 --explain=combiner
; HAS: G_UMULH
; HAS: marked minsize
; HAS: applied remainder-from-quotient
; HAS: applied narrow-division
define i32 @by_seven(i32 %x) {
  %q = udiv i32 %x, 7
  ret i32 %q
}

define i32 @signed_by_eight(i32 %x) {
  %r = srem i32 %x, -8
  ret i32 %r
}

define i32 @small(i32 %x) minsize {
  %q = udiv i32 %x, 7
  ret i32 %q
}

define i32 @both(i32 %x, i32 %y) {
  %r = urem i32 %x, %y
  %q = udiv i32 %x, %y
  %sum = add i32 %q, %r
  ret i32 %sum
}

define i64 @narrow(i32 %x, i32 %y) {
  %a = zext i32 %x to i64
  %b = zext i32 %y to i64
  %q = sdiv i64 %a, %b
  ret i64 %q
}

; The smallest dividend over -1 would overflow in 32 bits.
define i64 @must_stay_wide(i32 %x, i32 %y) {
  %a = sext i32 %x to i64
  %b = sext i32 %y to i64
  %q = sdiv i64 %a, %b
  ret i64 %q
}

; ---- expected ----
; $ --mtriple=nvptx64 --explain=combiner
; ; *** combiner on @by_seven ***
;  bb.0.0:
;    %0:i32 = G_ARGUMENTS
; -  %1:i32 = G_UDIV %0, i32 7
; +  %2:i32 = G_UMULH %0, i32 613566757
; +  %3:i32 = G_SUB %0, %2
; +  %4:i32 = G_LSHR %3, i32 1
; +  %5:i32 = G_ADD %4, %2
; +  %1:i32 = G_LSHR %5, i32 2
;    G_RET %1
;  }
; applied divide-by-constant: Division is slow, and dividing by 7 is the same as the high half of a product with its scaled reciprocal.
; ; *** combiner on @signed_by_eight ***
;  bb.0.0:
;    %0:i32 = G_ARGUMENTS
; -  %1:i32 = G_SREM %0, i32 -8
; +  %2:i32 = G_ASHR %0, i32 31
; +  %3:i32 = G_LSHR %2, i32 29
; +  %4:i32 = G_ADD %0, %3
; +  %5:i32 = G_ASHR %4, i32 3
; +  %6:i32 = G_SHL %5, i32 3
; +  %1:i32 = G_SUB %0, %6
;    G_RET %1
;  }
; applied divide-by-constant: Division is slow, and dividing by 8 is the same as a shift.
; ; *** combiner on @small ***
; declined divide-by-constant: The function is marked minsize, and a division is shorter than a multiplication with its corrections.
; ; *** combiner on @both ***
;  bb.0.0:
;    %0:i32, %1:i32 = G_ARGUMENTS
; >  %3:i32 = G_UDIV %0, %1
; +  %5:i32 = G_MUL %3, %1
; -  %2:i32 = G_UREM %0, %1
; +  %2:i32 = G_SUB %0, %5
; <  %3:i32 = G_UDIV %0, %1
;    %4:i32 = G_ADD %3, %2
;    G_RET %4
; applied remainder-from-quotient: The quotient is computed anyway, and the remainder follows from it.
; ; *** combiner on @narrow ***
;    %2:i64 = G_ZEXT %0
;    %3:i64 = G_ZEXT %1
; +  %5:i32 = G_TRUNC %2
; +  %6:i32 = G_TRUNC %3
; +  %7:i32 = G_UDIV %5, %6
; -  %4:i64 = G_SDIV %2, %3
; +  %4:i64 = G_ZEXT %7
;    G_RET %4
;  }
; applied unsigned-division: Neither operand can be negative, and unsigned division is simpler.
; applied narrow-division: Both operands fit in 32 bits, where division is much faster.

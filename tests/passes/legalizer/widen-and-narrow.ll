; RUN: --mtriple=hexagon -O0 --explain=legalizer
; HAS: The target has no registers for i8
; HAS: The target has no registers for i128
define i8 @shift(i8 %x, i8 %count) {
  %y = lshr i8 %x, %count
  ret i8 %y
}

define i1 @less(i128 %a, i128 %b) {
  %less = icmp slt i128 %a, %b
  ret i1 %less
}

define i32 @already_legal(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  ret i32 %sum
}

; ---- expected ----
; $ --mtriple=hexagon -O0 --explain=legalizer
; ; *** legalizer on @shift ***
;  define i8 @shift(i8, i8) {
;  bb.0.0:
; -  %0:i8, %1:i8 = G_ARGUMENTS
; +  %3:i32, %4:i32 = G_ARGUMENTS
; -  %2:i8 = G_LSHR %0, %1
; +  %5:i32 = G_AND %3, i32 255
; +  %6:i32 = G_AND %4, i32 255
; +  %7:i32 = G_LSHR %5, %6
; -  G_RET %2
; +  G_RET %7
;  }
; applied pass-in-pieces: The target has no registers for i8. The value is handed on in the registers that hold it.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied pass-in-pieces: The target has no registers for i8. The value is handed on in the registers that hold it.
; ; *** legalizer on @less ***
;  define i1 @less(i128, i128) {
;  bb.0.0:
; -  %0:i128, %1:i128 = G_ARGUMENTS
; +  %3:i64, %4:i64, %5:i64, %6:i64 = G_ARGUMENTS
; -  %2:i1 = G_ICMP intpred(slt), %0, %1
; +  %7:i1 = G_ICMP intpred(slt), %4, %6
; +  %8:i1 = G_ICMP intpred(eq), %4, %6
; +  %9:i1 = G_ICMP intpred(ult), %3, %5
; +  %10:i1 = G_AND %8, %9
; +  %2:i1 = G_OR %7, %10
;    G_RET %2
;  }
; applied pass-in-pieces: The target has no registers for i128. The value is handed on in the registers that hold it.
; applied narrow: The target has no registers for i128. The operation is done in halves.

; 64 bits are not too wide.
; RUN: --mtriple=nvptx64 --run-pass=expand-arithmetic --explain=expand-arithmetic
; HAS: finds one bit at a time
; LACKS: - %narrow

define i128 @f(i128 %x, i128 %y, i64 %z) {
  %narrow = udiv i64 %z, 3
  %q = udiv i128 %x, %y
  ret i128 %q
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=expand-arithmetic --explain=expand-arithmetic
; ; *** expand-arithmetic on @f ***
;  0:
;    %narrow = udiv i64 %z, 3
; -  %q = udiv i128 %x, %y
; +  br label %b.2
; +b.2:
; +  %t.5 = phi i128 [ %x, %0 ], [ %t.16, %b.2 ]
; +  %t.6 = phi i128 [ 0, %0 ], [ %t.13, %b.2 ]
; +  %t.7 = phi i32 [ 128, %0 ], [ %t.17, %b.2 ]
; +  %t.8 = lshr i128 %t.5, 127
; +  %t.9 = shl i128 %t.6, 1
; +  %t.10 = or i128 %t.9, %t.8
; +  %t.11 = icmp uge i128 %t.10, %y
; +  %t.12 = sub i128 %t.10, %y
; +  %t.13 = select i1 %t.11, i128 %t.12, i128 %t.10
; +  %t.14 = shl i128 %t.5, 1
; +  %t.15 = zext i1 %t.11 to i128
; +  %t.16 = or i128 %t.14, %t.15
; +  %t.17 = add i32 %t.7, -1
; +  %t.18 = icmp ne i32 %t.17, 0
; +  br i1 %t.18, label %b.2, label %b.1
; +b.1:
; -  ret i128 %q
; +  ret i128 %t.16
;  }
; applied long-division: The division is too wide for the target, so it finds one bit at a time.

; RUN: --mtriple=hexagon --explain=postlegalizer-combiner
; HAS: G_SEXTLOAD
define i1 @negative(ptr %p, ptr %q) {
  %a = load i8, ptr %p
  %b = load i8, ptr %q
  %less = icmp slt i8 %a, %b
  ret i1 %less
}

; ---- expected ----
; $ --mtriple=hexagon --explain=postlegalizer-combiner
; ; *** postlegalizer-combiner on @negative ***
;  bb.0.0:
;    %0:i32, %1:i32 = G_ARGUMENTS
; -  %5:i32 = G_ZEXTLOAD %0 :: (i8, align 1)
; +  %9:i32 = G_SEXTLOAD %0 :: (i8, align 1)
; -  %7:i32 = G_ZEXTLOAD %1 :: (i8, align 1)
; +  %10:i32 = G_SEXTLOAD %1 :: (i8, align 1)
; -  %9:i32 = G_SEXT_INREG %5, 8
; -  %10:i32 = G_SEXT_INREG %7, 8
;    %4:i1 = G_ICMP intpred(slt), %9, %10
;    G_RET %4
; applied extending-load: The load can extend what it reads by itself.
; applied extending-load: The load can extend what it reads by itself.

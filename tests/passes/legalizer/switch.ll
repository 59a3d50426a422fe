; RUN: --mtriple=nvptx64 -O0 --explain=legalizer
; HAS: G_BRJT
; CHECK: run --mtriple=nvptx64 --entry=classify --args=-128 --check-passes
; HAS: 50
; CHECK: run --mtriple=nvptx64 --entry=classify --args=4 --check-passes
; HAS: 70
; CHECK: run --mtriple=nvptx64 --entry=classify --args=5 --check-passes
; HAS: 60
define i32 @classify(i8 %x) {
entry:
  switch i8 %x, label %done [ i8 1, label %a  i8 2, label %b  i8 3, label %a  i8 5, label %b
                              i8 100, label %b  i8 101, label %b  i8 -128, label %a  i8 127, label %a ]
a:
  br label %done
b:
  br label %done
done:
  %class = phi i32 [ 50, %a ], [ 60, %b ], [ 70, %entry ]
  ret i32 %class
}

; ---- expected ----
; $ --mtriple=nvptx64 -O0 --explain=legalizer
; ; *** legalizer on @classify ***
;  define i32 @classify(i8) {
;  bb.0.entry:
; -  %0:i8 = G_ARGUMENTS
; +  %11:i16 = G_ARGUMENTS
; -  G_SWITCH %0, %bb.3, i8 1, %bb.1, i8 2, %bb.2, i8 3, %bb.1, i8 5, %bb.2, i8 100, %bb.2, i8 101, %bb.2, i8 -128, %bb.1, i8 127, %bb.1
; +  %12:i16 = G_SEXT_INREG %11, 8
; +  %2:i1 = G_ICMP intpred(slt), %12, i16 100
; +  G_BRCOND %2, %bb.4, %bb.7
; +bb.4:
; +  %13:i16 = G_AND %11, i16 255
; +  %3:i1 = G_ICMP intpred(eq), %13, i16 128
; +  G_BRCOND %3, %bb.1, %bb.5
; +bb.5:
; +  %14:i16 = G_ADD %11, i16 -1
; +  %16:i16 = G_AND %14, i16 255
; +  %5:i1 = G_ICMP intpred(ule), %16, i16 4
; +  G_BRCOND %5, %bb.6, %bb.3
; +bb.6:
; +  %17:i16 = G_ADD %11, i16 -1
; +  %19:i16 = G_AND %17, i16 255
; +  %7:i32 = G_ZEXT %19
; +  G_BRJT %7, %bb.1, %bb.2, %bb.1, %bb.3, %bb.2
; +bb.7:
; +  %21:i16 = G_ADD %11, i16 -100
; +  %23:i16 = G_AND %21, i16 255
; +  %9:i1 = G_ICMP intpred(ule), %23, i16 1
; +  G_BRCOND %9, %bb.2, %bb.8
; +bb.8:
; +  %24:i16 = G_AND %11, i16 255
; +  %10:i1 = G_ICMP intpred(eq), %24, i16 127
; +  G_BRCOND %10, %bb.1, %bb.3
;  bb.1.a:
;    G_BR %bb.3
; ...
;    G_BR %bb.3
;  bb.3.done:
; -  %1:i32 = PHI i32 50, %bb.1, i32 60, %bb.2, i32 70, %bb.0
; +  %1:i32 = PHI i32 50, %bb.1, i32 60, %bb.2, i32 70, %bb.6, i32 70, %bb.5, i32 70, %bb.8
;    G_RET %1
;  }
; applied lower-switch: The 8 cases are told apart by comparisons and 1 jump tables.
; applied pass-in-pieces: The target has no registers for i8. The value is handed on in the registers that hold it.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.

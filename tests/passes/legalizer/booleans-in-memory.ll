; RUN: --mtriple=nvptx64 -O0 --explain=legalizer
; HAS: volatile
; CHECK: --mtriple=nvptx64 -O0
; HAS: ld.volatile.u8
; HAS: st.u8
define void @copy(ptr %from, ptr %to) {
  %flag = load volatile i1, ptr %from, align 4
  store i1 %flag, ptr %to
  ret void
}

; ---- expected ----
; $ --mtriple=nvptx64 -O0 --explain=legalizer
; ; *** legalizer on @copy ***
;  bb.0.0:
;    %0:i64, %1:i64 = G_ARGUMENTS
; -  %2:i1 = volatile G_LOAD %0 :: (i1, align 4)
; +  %5:i16 = volatile G_ZEXTLOAD %0 :: (i8, align 4)
; +  %8:i16 = G_AND %5, i16 1
; +  %2:i1 = G_ICMP intpred(ne), %8, i16 0
; -  G_STORE %2, %1 :: (i1, align 1)
; +  %10:i16 = G_SELECT %2, i16 1, i16 0
; +  G_STORE %10, %1 :: (i8, align 1)
;    G_RET
;  }
; applied expand: The target has no instruction for `load` (i1 from i64). The operation is written with simpler ones.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied widen: The target has no registers for i8. The operation is done in a wider type.
; applied expand: The target has no instruction for `trunc` (i1 from i16). The operation is written with simpler ones.
; applied expand: The target has no instruction for `store` on i1. The operation is written with simpler ones.
; applied expand: The target has no instruction for `zext` (i16 from i1). The operation is written with simpler ones.
; applied widen: The target has no registers for i8. The operation is done in a wider type.

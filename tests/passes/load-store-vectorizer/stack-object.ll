; A stack object gets the alignment that the vector needs.
; RUN: --mtriple=nvptx64 --run-pass=load-store-vectorizer --explain=load-store-vectorizer
; HAS: + %pair = alloca [2 x i32], align 8

define void @f(i32 %x) {
  %pair = alloca [2 x i32], align 4
  %second = getelementptr i32, ptr %pair, i32 1
  store i32 %x, ptr %pair, align 4
  store i32 1, ptr %second, align 4
  call void @use(ptr %pair)
  ret void
}

declare void @use(ptr)

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=load-store-vectorizer --explain=load-store-vectorizer
; ; *** load-store-vectorizer on @f ***
;  define void @f(i32 %x) {
;  0:
; -  %pair = alloca [2 x i32], align 4
; +  %pair = alloca [2 x i32], align 8
; -  %second = getelementptr i32, ptr %pair, i32 1
; -  store i32 %x, ptr %pair, align 4
; -  store i32 1, ptr %second, align 4
; +  %t.3 = insertelement <2 x i32> poison, i32 %x, i32 0
; +  %t.4 = insertelement <2 x i32> %t.3, i32 1, i32 1
; +  store <2 x i32> %t.4, ptr %pair, align 8
;    call void @use(ptr %pair)
;    ret void
; applied join-accesses: 2 neighbouring stores become one of a <2 x i32>

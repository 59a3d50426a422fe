; RUN: --mtriple=nvptx64 --run-pass=load-store-vectorizer --explain=load-store-vectorizer
; HAS: 2 neighbouring loads become one of a <2 x float>
; HAS: 2 neighbouring stores become one
; HAS: needs an alignment of 8, and only 4 is known
; HAS: may touch the same memory

define void @swap(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  %x = load float, ptr %p, align 8
  %y = load i32, ptr %q, align 4
  store float %x, ptr %q, align 4
  store i32 %y, ptr %p, align 8
  ret void
}

define void @unaligned(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 4
  store i32 1, ptr %p, align 4
  store i32 2, ptr %q, align 4
  ret void
}

define i32 @interrupted(ptr %p, ptr %other) {
  %q = getelementptr i8, ptr %p, i32 4
  %x = load i32, ptr %p, align 8
  store i32 %x, ptr %other, align 4
  %y = load i32, ptr %q, align 4
  ret i32 %y
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=load-store-vectorizer --explain=load-store-vectorizer
; ; *** load-store-vectorizer on @swap ***
;  define void @swap(ptr %p) {
;  0:
; -  %q = getelementptr i8, ptr %p, i32 4
; -  %x = load float, ptr %p, align 8
; +  %t.4 = load <2 x float>, ptr %p, align 8
; +  %x = extractelement <2 x float> %t.4, i32 0
; -  %y = load i32, ptr %q, align 4
; +  %t.6 = extractelement <2 x float> %t.4, i32 1
; +  %y = bitcast float %t.6 to i32
; -  store float %x, ptr %q, align 4
; -  store i32 %y, ptr %p, align 8
; +  %t.8 = insertelement <2 x i32> poison, i32 %y, i32 0
; +  %t.9 = bitcast float %x to i32
; +  %t.10 = insertelement <2 x i32> %t.8, i32 %t.9, i32 1
; +  store <2 x i32> %t.10, ptr %p, align 8
;    ret void
;  }
; applied join-accesses: 2 neighbouring loads become one of a <2 x float>
; applied join-accesses: 2 neighbouring stores become one of a <2 x i32>
; ; *** load-store-vectorizer on @unaligned ***
; declined join-accesses: a <2 x i32> needs an alignment of 8, and only 4 is known
; ; *** load-store-vectorizer on @interrupted ***
; declined join-accesses: something between it and its neighbour may touch the same memory

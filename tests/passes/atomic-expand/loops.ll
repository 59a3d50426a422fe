; The target has an atomic add on words, and nothing else that is used here.
; RUN: --mtriple=nvptx64 --run-pass=atomic-expand --explain=atomic-expand
; HAS: the target has no atomic nand on i32
; HAS: no other work-item can reach private memory
; LACKS: no atomic add

define i32 @f(ptr %p, i32 %x) {
  %own = alloca i32, align 4
  %a = atomicrmw add ptr %p, i32 %x monotonic, align 4
  %b = atomicrmw nand ptr %p, i32 %a monotonic, align 4
  %c = atomicrmw xchg ptr %own, i32 %b monotonic, align 4
  ret i32 %c
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=atomic-expand --explain=atomic-expand
; ; *** atomic-expand on @f ***
;    %own = alloca i32, align 4
;    %a = atomicrmw add ptr %p, i32 %x monotonic, align 4
; -  %b = atomicrmw nand ptr %p, i32 %a monotonic, align 4
; +  %t.7 = load i32, ptr %p, align 4
; +  br label %b.2
; +b.2:
; +  %t.8 = phi i32 [ %t.7, %0 ], [ %t.12, %b.2 ]
; +  %t.9 = and i32 %t.8, %a
; +  %t.10 = xor i32 %t.9, -1
; +  %t.11 = cmpxchg ptr %p, i32 %t.8, i32 %t.10 monotonic monotonic, align 4
; +  %t.12 = extractvalue { i32, i1 } %t.11, 0
; +  %t.13 = extractvalue { i32, i1 } %t.11, 1
; +  %t.14 = xor i1 %t.13, true
; +  br i1 %t.14, label %b.2, label %b.1
; +b.1:
; -  %c = atomicrmw xchg ptr %own, i32 %b monotonic, align 4
; +  %t.6 = load i32, ptr %own, align 4
; +  store i32 %t.8, ptr %own, align 4
; -  ret i32 %c
; +  ret i32 %t.6
;  }
; applied private-atomic: no other work-item can reach private memory, so the access need not be atomic
; applied compare-exchange-loop: the target has no atomic nand on i32, so a loop retries a compare-and-exchange

; A store to a neighbour or to another memory is no obstacle. One through an unrelated pointer is, and so is a barrier.
; RUN: --mtriple=nvptx64 --run-pass=early-cse --explain=early-cse
; HAS: - %forwarded
; HAS: `store` on i32 may have changed it
; HAS: barrier
; LACKS: - %reloaded
; LACKS: - %synchronised

define i32 @f(ptr addrspace(1) %p, ptr addrspace(1) %q, ptr addrspace(3) %tile, i32 %x) {
  store i32 %x, ptr addrspace(1) %p, align 4
  %next = getelementptr i32, ptr addrspace(1) %p, i32 1
  store i32 1, ptr addrspace(1) %next, align 4
  store i32 2, ptr addrspace(3) %tile, align 4
  %forwarded = load i32, ptr addrspace(1) %p, align 4
  store i32 %forwarded, ptr addrspace(1) %q, align 4
  %reloaded = load i32, ptr addrspace(1) %p, align 4
  call void @stairwell.barrier(i32 3)
  %synchronised = load i32, ptr addrspace(1) %p, align 4
  %sum = add i32 %reloaded, %synchronised
  ret i32 %sum
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=early-cse --explain=early-cse
; ; *** early-cse on @f ***
;    store i32 1, ptr addrspace(1) %next, align 4
;    store i32 2, ptr addrspace(3) %tile, align 4
; -  %forwarded = load i32, ptr addrspace(1) %p, align 4
; -  store i32 %forwarded, ptr addrspace(1) %q, align 4
; +  store i32 %x, ptr addrspace(1) %q, align 4
;    %reloaded = load i32, ptr addrspace(1) %p, align 4
;    call void @stairwell.barrier(i32 3)
; applied reuse-load: %p still holds %x, so it is not loaded again
; declined reuse-load: %p held %x, but `store` on i32 may have changed it
; declined reuse-load: %p held %reloaded, but `stairwell.barrier` on i32 may have changed it

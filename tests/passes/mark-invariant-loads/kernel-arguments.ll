; Another work-item may write what a device function only reads.
; RUN: --mtriple=nvptx64 --run-pass=mark-invariant-loads --explain=mark-invariant-loads
; HAS: %in is noalias and readonly
; HAS: %maybe is readonly but not noalias
; LACKS: %borrowed is noalias

define ptx_kernel void @k(ptr addrspace(1) noalias readonly %in, ptr addrspace(1) readonly %maybe, ptr addrspace(1) noalias %out) {
  %p = getelementptr i32, ptr addrspace(1) %in, i32 3
  %a = load i32, ptr addrspace(1) %p, align 4
  %b = load i32, ptr addrspace(1) %maybe, align 4
  %c = load i32, ptr addrspace(1) %out, align 4
  store i32 %a, ptr addrspace(1) %out, align 4
  ret void
}

define i32 @device(ptr addrspace(1) noalias readonly %borrowed) {
  %v = load i32, ptr addrspace(1) %borrowed, align 4
  ret i32 %v
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=mark-invariant-loads --explain=mark-invariant-loads
; ; *** mark-invariant-loads on @k ***
;  0:
;    %p = getelementptr i32, ptr addrspace(1) %in, i32 3
; -  %a = load i32, ptr addrspace(1) %p, align 4
; +  %a = load i32, ptr addrspace(1) %p, align 4, !invariant.load !{}
;    %b = load i32, ptr addrspace(1) %maybe, align 4
;    %c = load i32, ptr addrspace(1) %out, align 4
; applied invariant-load: %in is noalias and readonly, so its memory cannot change
; declined invariant-load: %maybe is readonly but not noalias, so another pointer may write its memory

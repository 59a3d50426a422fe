; The running pointer stays in shared memory, and the call still gets a generic one. %either may be in two memories.
; RUN: --mtriple=nvptx64 --run-pass=nvptx-favor-non-generic --explain=nvptx-favor-non-generic
; HAS: %p can only lead to shared memory
; HAS: can only lead to global memory
; HAS: %either cannot be traced to one kind of memory

@tile = addrspace(3) global [8 x i32] undef, align 4

define ptx_kernel void @k(ptr %out, i1 %c) {
entry:
  %first = addrspacecast ptr addrspace(3) @tile to ptr
  %end = getelementptr i32, ptr %first, i32 8
  br label %loop
loop:
  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p, align 4
  store i32 %v, ptr %out, align 4
  %next = getelementptr i32, ptr %p, i32 1
  %done = icmp eq ptr %next, %end
  br i1 %done, label %exit, label %loop
exit:
  call void @use(ptr %p)
  %either = select i1 %c, ptr %first, ptr %out
  store i32 0, ptr %either, align 4
  ret void
}

declare void @use(ptr)

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=nvptx-favor-non-generic --explain=nvptx-favor-non-generic
; ; *** nvptx-favor-non-generic on @k ***
;  define ptx_kernel void @k(ptr %out, i1 %c) {
;  entry:
; +  %t.9 = addrspacecast ptr %out to ptr addrspace(1)
;    %first = addrspacecast ptr addrspace(3) @tile to ptr
; -  %end = getelementptr i32, ptr %first, i32 8
; +  %end = getelementptr i32, ptr addrspace(3) @tile, i32 8
;    br label %loop
;  loop:
; -  %p = phi ptr [ %first, %entry ], [ %next, %loop ]
; +  %p = phi ptr addrspace(3) [ @tile, %entry ], [ %next, %loop ]
; -  %v = load i32, ptr %p, align 4
; +  %v = load i32, ptr addrspace(3) %p, align 4
; -  store i32 %v, ptr %out, align 4
; +  store i32 %v, ptr addrspace(1) %t.9, align 4
; -  %next = getelementptr i32, ptr %p, i32 1
; +  %next = getelementptr i32, ptr addrspace(3) %p, i32 1
;    %done = icmp eq ptr addrspace(3) %next, %end
;    br i1 %done, label %exit, label %loop
;  exit:
; +  %t.10 = addrspacecast ptr addrspace(3) %p to ptr
; -  call void @use(ptr %p)
; +  call void @use(ptr %t.10)
;    %either = select i1 %c, ptr %first, ptr %out
;    store i32 0, ptr %either, align 4
; declined specific-space: %either cannot be traced to one kind of memory, so the access stays generic
; applied specific-space: %p can only lead to shared memory
; applied specific-space: %t.9 can only lead to global memory
; applied specific-space: %next can only lead to shared memory
; applied specific-space: %end can only lead to shared memory

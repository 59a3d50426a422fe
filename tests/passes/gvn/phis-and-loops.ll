; The loop writes %out, so only %in is known after it. early-cse sees neither that nor the twin counters.
; RUN: --mtriple=nvptx64 -O3 --run-pass=gvn --explain=gvn
; HAS: %j is the same as %i
; HAS: - %in.again
; LACKS: - %out.again
; LACKS: %k is the same
; RUN: --mtriple=nvptx64 --run-pass=early-cse --explain=early-cse
; LACKS: is the same
; LACKS: - %in.again

define i32 @f(ptr noalias %in, ptr %out) {
entry:
  %n = load i32, ptr %in, align 4
  store i32 0, ptr %out, align 4
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %out.again = load i32, ptr %out, align 4
  %total = add i32 %out.again, %k
  store i32 %total, ptr %out, align 4
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1
  %k.next = add i32 %k, 2
  %done = icmp eq i32 %j.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %in.again = load i32, ptr %in, align 4
  %r = add i32 %in.again, %i.next
  ret i32 %r
}

; ---- expected ----
; $ --mtriple=nvptx64 -O3 --run-pass=gvn --explain=gvn
; ; *** gvn on @f ***
;  loop:
;    %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
; -  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
;    %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
;    %out.again = load i32, ptr %out, align 4
; ...
;    store i32 %total, ptr %out, align 4
;    %i.next = add i32 %i, 1
; -  %j.next = add i32 %j, 1
;    %k.next = add i32 %k, 2
; -  %done = icmp eq i32 %j.next, %n
; +  %done = icmp eq i32 %i.next, %n
;    br i1 %done, label %exit, label %loop
;  exit:
; -  %in.again = load i32, ptr %in, align 4
; -  %r = add i32 %in.again, %i.next
; +  %r = add i32 %n, %i.next
;    ret i32 %r
;  }
; applied congruent-phi: %j is the same as %i
; declined reuse-load: %out held 0, but `store` on i32 may have changed it
; applied reuse-value: %j.next is the same as %i.next
; applied reuse-load: %in still holds %n, so it is not loaded again
; $ --mtriple=nvptx64 --run-pass=early-cse --explain=early-cse
; ; *** early-cse on @f ***
; declined reuse-load: %out held 0, but what happens in between is not tracked
; declined reuse-load: %in held %n, but what happens in between is not tracked

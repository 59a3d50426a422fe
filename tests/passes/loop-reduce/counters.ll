; In @twins a second counter ends the loop. In @down there is none, and the test comes before the step.
; RUN: --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; HAS: %trips only ended the loop, which now ends when %i.next reaches
; HAS: %k only ends the loop, so it counts down to 0
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=twins --args=4
; HAS: "value":18},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=down --args=3
; HAS: "value":81},
; CHECK: run --mtriple=hexagon --at=dce --check-passes --entry=down --args=3
; HAS: "value":81},

define i32 @twins(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 10, %entry ], [ %i.next, %loop ]
  %trips = phi i32 [ 0, %entry ], [ %trips.next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %total = add i32 %sum, %i
  %i.next = add nsw i32 %i, -2
  %trips.next = add i32 %trips, 2
  %done = icmp eq i32 %trips.next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

define i32 @down(i32 %n) {
entry:
  br label %loop
loop:
  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
  %power = phi i32 [ 1, %entry ], [ %tripled, %loop ]
  %done = icmp eq i32 %k, %n
  %tripled = mul i32 %power, 3
  %k.next = add i32 %k, 1
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %tripled
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; ; *** loop-reduce on @twins ***
;  define i32 @twins(i32 %n) {
;  entry:
; +  %t.8 = sub i32 10, %n
;    br label %loop
;  loop:
;    %i = phi i32 [ 10, %entry ], [ %i.next, %loop ]
; -  %trips = phi i32 [ 0, %entry ], [ %trips.next, %loop ]
;    %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
;    %total = add i32 %sum, %i
; -  %i.next = add nsw i32 %i, -2
; +  %i.next = add i32 %i, -2
; -  %trips.next = add i32 %trips, 2
; -  %done = icmp eq i32 %trips.next, %n
; +  %done = icmp eq i32 %i.next, %t.8
;    br i1 %done, label %exit, label %loop
;  exit:
; applied replace-counter: %trips only ended the loop, which now ends when %i.next reaches %t.8
; ; *** loop-reduce on @down ***
;  define i32 @down(i32 %n) {
;  entry:
; +  %t.6 = add i32 %n, 1
;    br label %loop
;  loop:
; -  %k = phi i32 [ 0, %entry ], [ %k.next, %loop ]
; +  %k = phi i32 [ %t.6, %entry ], [ %k.next, %loop ]
;    %power = phi i32 [ 1, %entry ], [ %tripled, %loop ]
; <  %done = icmp eq i32 %k, %n
;    %tripled = mul i32 %power, 3
; -  %k.next = add i32 %k, 1
; +  %k.next = add i32 %k, -1
; >  %done = icmp eq i32 %k.next, 0
;    br i1 %done, label %exit, label %loop
;  exit:
; applied count-down: %k only ends the loop, so it counts down to 0 and no register has to hold %n

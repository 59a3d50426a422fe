; With a bound of 0, the byte counter wraps and the loop makes 256 trips. The pointer must go as far.
; CHECK: --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; HAS: %trips only ended the loop
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=f --args=0
; HAS: "value":1},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=f --args=-1
; HAS: "value":0},

@marks = global [256 x i8] zeroinitializer

define i8 @f(i8 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %trips = phi i8 [ 0, %entry ], [ %trips.next, %loop ]
  %p = getelementptr i8, ptr @marks, i64 %i
  store i8 1, ptr %p, align 1
  %i.next = add i64 %i, 1
  %trips.next = add i8 %trips, 1
  %done = icmp eq i8 %trips.next, %n
  br i1 %done, label %exit, label %loop
exit:
  %last = load i8, ptr getelementptr (i8, ptr @marks, i64 255), align 1
  ret i8 %last
}

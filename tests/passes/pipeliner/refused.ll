; The store of @aliased may change what the next iteration loads, and @short goes round too seldom.
; CHECK: --mtriple=hexagon --explain=pipeliner
; HAS: too little of the next can start
; HAS: goes round only 2 times
; LACKS: applied

define i32 @aliased(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds i32, ptr %p, i32 %i
  %x = load i32, ptr %from, align 4
  %square = mul i32 %x, %x
  %more = call i32 @llvm.smax.i32(i32 %sum, i32 %square)
  store i32 %more, ptr %q, align 4
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = add i32 %more, %x
  ret i32 %result
}

define i32 @short(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %more, %loop ]
  %from = getelementptr inbounds i32, ptr %p, i32 %i
  %x = load i32, ptr %from, align 4
  %square = mul i32 %x, %x
  %more = call i32 @llvm.smax.i32(i32 %sum, i32 %square)
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, 2
  br i1 %again, label %loop, label %exit
exit:
  %result = add i32 %more, %x
  ret i32 %result
}

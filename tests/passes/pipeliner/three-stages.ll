; The load, the product and the maximum come to belong to three iterations. One or two trips skip the loop, and no
; load goes past the end of the buffer.
; CHECK: --mtriple=hexagon --explain=pipeliner
; HAS: about 2 packets instead of 3
; HAS: about 1 packet instead of 2
; CHECK: run --mtriple=hexagon --entry=peak --args=[30],[0],1 --check-passes
; HAS: 930
; CHECK: run --mtriple=hexagon --entry=peak --args=[30,-40],[0],2 --check-passes
; HAS: 1560
; CHECK: run --mtriple=hexagon --entry=peak --args=[30,-40,50,6,7],[0],5 --check-passes
; HAS: 2507

define i32 @peak(ptr %p, ptr %q, i32 %n) {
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
  %again = icmp slt i32 %next, %n
  br i1 %again, label %loop, label %exit
exit:
  %result = add i32 %more, %x
  ret i32 %result
}

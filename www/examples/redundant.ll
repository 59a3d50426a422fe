; Work that is done twice, or for nothing.
; At -O3, gvn also sees that the two
; counters are one.

define i32 @twice(ptr %p, i32 %a, i32 %n) {
entry:
  %x = load i32, ptr %p
  %ax = mul i32 %a, %x
  %again = mul i32 %x, %a
  %start = add i32 %ax, %again
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  %j = phi i32 [ 0, %entry ], [ %j.next, %loop ]
  %sum = phi i32 [ %start, %entry ], [ %sum.next, %loop ]
  %y = load i32, ptr %p
  %term = xor i32 %y, %j
  %sum.next = add i32 %sum, %term
  %i.next = add i32 %i, 1
  %j.next = add i32 %j, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done

never:
  br label %done

done:
  %result = phi i32 [ %sum.next, %loop ], [ 0, %never ]
  ret i32 %result
}

; Code in the wrong place: a value that
; the loop never changes, and a quotient
; that only one exit needs.

define i32 @tally(i32 %a, i32 %b, i32 %n) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %join ]
  %sum = phi i32 [ 0, %entry ], [ %sum.next, %join ]
  %scale = xor i32 %a, %b
  %bit = and i32 %i, 1
  %odd = icmp ne i32 %bit, 0
  br i1 %odd, label %up, label %down

up:
  %more = add i32 %sum, %scale
  br label %join

down:
  %less = sub i32 %sum, %i
  br label %join

join:
  %sum.next = phi i32 [ %more, %up ], [ %less, %down ]
  %i.next = add i32 %i, 1
  %again = icmp slt i32 %i.next, %n
  br i1 %again, label %loop, label %after

after:
  %mean = udiv i32 %sum.next, 10
  %large = icmp sgt i32 %sum.next, 100
  br i1 %large, label %average, label %small

average:
  ret i32 %mean

small:
  ret i32 %sum.next
}

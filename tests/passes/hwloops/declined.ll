; One loop might run 2^32 times, one would need a division, and one calls.
; CHECK: --mtriple=hexagon --explain=hwloops
; HAS: its counter might wrap around
; HAS: its count would take a division
; HAS: it contains a call
; LACKS: ENDLOOP

declare void @g()

define i32 @laps(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  %x = phi i32 [1, %entry], [%y, %loop]
  %y = mul i32 %x, 3
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}

define i32 @thirds(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  %x = phi i32 [1, %entry], [%y, %loop]
  %y = mul i32 %x, 3
  %next = add nsw i32 %i, 3
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}

define i32 @calls(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  %x = phi i32 [1, %entry], [%y, %loop]
  %y = mul i32 %x, 3
  call void @g()
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}

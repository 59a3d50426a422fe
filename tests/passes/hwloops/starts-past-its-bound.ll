; Nothing guards the loop, so its count is clamped: it runs once if it starts past its bound.
; CHECK: --mtriple=hexagon --explain=hwloops
; HAS: J2_loop0r
; HAS: A2_max
; HAS: If it starts past its bound, the count is 1
; CHECK: run --mtriple=hexagon --entry=f --args=9,2 --check-passes
; HAS: "value":3}
; CHECK: run --mtriple=hexagon --entry=f --args=2,6 --check-passes
; HAS: "value":81}

define i32 @f(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [%start, %entry], [%next, %loop]
  %x = phi i32 [1, %entry], [%y, %loop]
  %y = mul i32 %x, 3
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %y
}

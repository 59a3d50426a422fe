; The maximum is ready last, so it is added last. The second function is as shallow as it can be.
; CHECK: --mtriple=hexagon --explain=hexagon-reassociate
; HAS: With its 4 operands regrouped, the result is ready after 3 steps instead of 5
; LACKS: on @balanced
; CHECK: run --mtriple=hexagon --entry=chain --args=-20,1,2,3 --check-passes
; HAS: "value":26}

declare i32 @llvm.smax.i32(i32, i32)

define i32 @chain(i32 %x, i32 %a, i32 %b, i32 %c) {
  %negated = sub i32 0, %x
  %late = call i32 @llvm.smax.i32(i32 %negated, i32 %a)
  %s1 = add nsw i32 %late, %a
  %s2 = add nsw i32 %s1, %b
  %s3 = add nsw i32 %s2, %c
  ret i32 %s3
}

define i32 @balanced(i32 %a, i32 %b, i32 %c, i32 %d) {
  %left = xor i32 %a, %b
  %right = xor i32 %c, %d
  %r = xor i32 %left, %right
  ret i32 %r
}

; Two scalars and a pair share a register, and a dead value's lane is used again. The caller's lie above.
; CHECK: --mtriple=amdil --stop-after=amdil-register-assignment
; HAS: $r65.x, $r65.y, $r65.zw = ARGUMENTS
; HAS: $r65.x = MUL_i32 $r65.x, $r65.y
; HAS: $r66.x = ARGUMENTS
; LACKS: $r68
; CHECK: run --mtriple=amdil --entry=caller --args=6 --check-passes
; HAS: 1048

define i32 @callee(i32 %a, i32 %b, i64 %c) {
  %product = mul i32 %a, %b
  %low = trunc i64 %c to i32
  %r = sub i32 %low, %product
  ret i32 %r
}

define i32 @caller(i32 %x) {
  %r = call i32 @callee(i32 %x, i32 -7, i64 1000)
  %sum = add i32 %r, %x
  ret i32 %sum
}

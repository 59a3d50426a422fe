; CHECK: --mtriple=amdil
; HAS: error: this call of `even` is recursive, and AMD IL has no recursion
; HAS: call i1 @even

define i1 @even(i32 %n) {
  %r = call i1 @odd(i32 %n)
  ret i1 %r
}

define i1 @odd(i32 %n) {
  %r = call i1 @even(i32 %n)
  ret i1 %r
}

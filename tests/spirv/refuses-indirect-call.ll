; CHECK: --mtriple=spirv64
; HAS: error
; HAS: no indirect calls

define void @f(ptr %g) {
  call void %g()
  ret void
}

; CHECK: --mtriple=amdil
; HAS: error: AMD IL has no indirect calls

define void @f(ptr %callee) {
  call void %callee()
  ret void
}

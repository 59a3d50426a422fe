; CHECK: --mtriple=spirv64 --explain=expand-indirect-calls
; LACKS: applied

declare void @g()

define void @f() {
  call void @g()
  ret void
}

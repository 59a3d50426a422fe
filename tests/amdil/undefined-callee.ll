; CHECK: --mtriple=amdil
; HAS: error: `elsewhere` has no definition in this module

declare void @elsewhere()

define void @f() {
  call void @elsewhere()
  ret void
}

; CHECK: --mtriple=spirv64
; HAS: error
; HAS: have a fixed size

define void @f(i32 %n) {
  %p = alloca i32, i32 %n
  store volatile i32 0, ptr %p
  ret void
}

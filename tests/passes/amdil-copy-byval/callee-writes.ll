; The callee's store must not reach the caller's struct. A plain pointer is passed as it is.
; CHECK: --mtriple=amdil --explain=amdil-copy-byval
; HAS: what %mine points to
; LACKS: what %other points to
; CHECK: run --mtriple=amdil --entry=f --args=7 --check-passes
; HAS: 1007

target triple = "spir"

define void @clobber(ptr byval({ i32, i32 }) %pair, ptr %plain) {
  store volatile i32 0, ptr %pair
  store i32 1000, ptr %plain
  ret void
}

define i32 @f(i32 %x) {
  %mine = alloca { i32, i32 }
  %other = alloca i32
  store i32 %x, ptr %mine
  call void @clobber(ptr byval({ i32, i32 }) %mine, ptr %other)
  %kept = load i32, ptr %mine
  %set = load i32, ptr %other
  %sum = add i32 %kept, %set
  ret i32 %sum
}

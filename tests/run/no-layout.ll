; Without a data layout the input already has the target's, where an `i64` is aligned to 8 bytes.
; CHECK: run --mtriple=nvptx64 --args=[0*4] --check-passes
; HAS: "buffer":[0,0,7,0]

define void @f(ptr %pair) {
  %second = getelementptr { i32, i64 }, ptr %pair, i32 0, i32 1
  store i64 7, ptr %second, align 4
  ret void
}

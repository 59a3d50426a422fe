; One frame that is too large for `allocframe`, with an over-aligned object, an array of variable length and a call
; that has arguments on the stack.
; CHECK: --mtriple=hexagon -o -
; HAS: allocframe(#0)
; HAS: #-256)
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t
; CHECK: --mtriple=hexagon --explain=prologepilog
; HAS: the frame pointer r30, because the stack pointer moves
; CHECK: run --mtriple=hexagon --entry=f --args=5 --check-passes
; HAS: "value":1012}
; CHECK: run --mtriple=hexagon -O0 --entry=f --args=5 --check-passes
; HAS: "value":1012}

define i32 @last(i64 %a, i64 %b, i64 %c, i32 %d, ptr %e) {
  %v = load i32, ptr %e
  %r = add i32 %v, %d
  ret i32 %r
}

define i32 @f(i32 %n) {
  %big = alloca [100000 x i32], align 256
  %array = alloca i32, i32 %n
  store i32 1000, ptr %array
  %end = getelementptr i32, ptr %big, i32 99999
  store volatile i32 7, ptr %end
  %called = call i32 @last(i64 1, i64 2, i64 3, i32 %n, ptr %array)
  %kept = load volatile i32, ptr %end
  %address = ptrtoint ptr %big to i32
  %misalignment = urem i32 %address, 256
  %sum = add i32 %called, %kept
  %r = add i32 %sum, %misalignment
  ret i32 %r
}

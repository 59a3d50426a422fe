; A pair skips an odd register, a struct is copied to the stack, a wide result comes back in a buffer, and a narrow
; argument is extended.
; CHECK: --mtriple=hexagon -o -
; HAS: memw(r29+#8)
; HAS: r3:2 = combine(#1,#3)
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t
; CHECK: run --mtriple=hexagon --entry=f --args=200 --check-passes
; HAS: "value":"4294967257"}
; CHECK: run --mtriple=hexagon -O0 --entry=f --args=200 --check-passes
; HAS: "value":"4294967257"}

define i128 @wide(i8 signext %a, i64 %b, ptr byval([3 x i32]) align 4 %s, i1 %flag) {
  %last = getelementptr i32, ptr %s, i32 2
  %v = load i32, ptr %last
  store i32 0, ptr %last
  %x = sext i8 %a to i64
  %y = zext i32 %v to i64
  %sum = add i64 %x, %y
  %all = add i64 %sum, %b
  %chosen = select i1 %flag, i64 %all, i64 0
  %wide = zext i64 %chosen to i128
  %r = shl i128 %wide, 64
  ret i128 %r
}

define i64 @f(i32 %x) {
  %s = alloca [3 x i32]
  store [3 x i32] [i32 1, i32 2, i32 7], ptr %s
  %narrow = trunc i32 %x to i8
  %result = call i128 @wide(i8 signext %narrow, i64 4294967299, ptr byval([3 x i32]) align 4 %s, i1 true)
  %high = lshr i128 %result, 64
  %value = trunc i128 %high to i64
  %last = getelementptr i32, ptr %s, i32 2
  %kept = load i32, ptr %last
  %more = zext i32 %kept to i64
  %r = add i64 %value, %more
  ret i64 %r
}

; CHECK: --mtriple=nvptx64
; HAS: .callprototype
; TOOL: ptxas -arch=sm_75 -c %s -o %t
; CHECK: --mtriple=nvptx64 -O0
; TOOL: ptxas -arch=sm_75 -c %s -o %t
; CHECK: run --mtriple=nvptx64 --entry=check --args=5 --check-passes
; HAS: 4294967457
; CHECK: run --mtriple=nvptx -O0 --entry=check --args=5 --check-passes
; HAS: 4294967457
%packed = type <{ i8, i64, float, i1 }>
%big = type { i8, [5 x i16], double }

define internal %packed @repack(%packed %in, {} %nothing, <4 x i1> %bits, i130 %wide, i8 signext %small) {
  %word = extractvalue %packed %in, 1
  %mask = bitcast <4 x i1> %bits to i4
  %mask.wide = zext i4 %mask to i64
  %top = lshr i130 %wide, 128
  %top.word = trunc i130 %top to i64
  %small.wide = sext i8 %small to i64
  %a = add i64 %word, %mask.wide
  %b = add i64 %a, %top.word
  %c = add i64 %b, %small.wide
  %out = insertvalue %packed %in, i64 %c, 1
  ret %packed %out
}

define internal i16 @change_copy(ptr byval(%big) align 2 %copy, i64 %i) {
  %p = getelementptr %big, ptr %copy, i64 0, i32 1, i64 %i
  %old = load i16, ptr %p
  store i16 0, ptr %p
  ret i16 %old
}

define internal i64 @factorial(i64 %n) {
  %done = icmp ule i64 %n, 1
  br i1 %done, label %base, label %step
base:
  ret i64 1
step:
  %less = sub i64 %n, 1
  %rest = call i64 @factorial(i64 %less)
  %product = mul i64 %rest, %n
  ret i64 %product
}

@function = internal global ptr @factorial

; 2^32 + 13 + 3 - 1, then 5! and twice 13.
define i64 @check(i64 %n) {
  %r = call %packed @repack(%packed <{ i8 1, i64 4294967296, float 1.0, i1 true }>, {} zeroinitializer, <4 x i1> <i1 1, i1 0, i1 1, i1 1>, i130 -1, i8 signext -1)
  %word = extractvalue %packed %r, 1
  %callee = load volatile ptr, ptr @function
  %product = call i64 %callee(i64 %n)
  %object = alloca %big
  store %big { i8 1, [5 x i16] [i16 10, i16 11, i16 12, i16 13, i16 14], double 2.0 }, ptr %object
  %first = call i16 @change_copy(ptr byval(%big) align 2 %object, i64 3)
  %again = call i16 @change_copy(ptr byval(%big) align 2 %object, i64 3)
  %both = add i16 %first, %again
  %both.wide = zext i16 %both to i64
  %a = add i64 %word, %product
  %b = add i64 %a, %both.wide
  ret i64 %b
}

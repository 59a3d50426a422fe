; CHECK: --mtriple=nvptx64
; HAS: {generic(one), generic(two)}
; CHECK: run --mtriple=nvptx64 --entry=initial --args=1 --check-passes
; HAS: 116
; CHECK: run --mtriple=hexagon --entry=initial --args=0 --check-passes
; HAS: 111
target datalayout = "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@one = private constant [4 x i8] c"one\00"
@two = private constant [4 x i8] c"two\00"
@names = internal constant [2 x i32] [i32 trunc (i64 sub (i64 ptrtoint (ptr @one to i64), i64 ptrtoint (ptr @names to i64)) to i32), i32 trunc (i64 sub (i64 ptrtoint (ptr @two to i64), i64 ptrtoint (ptr @names to i64)) to i32)], align 4

define i8 @initial(i64 %index) {
  %offset = shl i64 %index, 2
  %name = call ptr @llvm.load.relative.i64(ptr @names, i64 %offset)
  %letter = load i8, ptr %name
  ret i8 %letter
}

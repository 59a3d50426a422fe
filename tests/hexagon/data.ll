; Sections, linkage, thread-local variables, constructors, relative pointers, and names that need quotes.
; CHECK: --mtriple=hexagon -o -
; HAS: .section .tdata,"awT"
; HAS: ##mine@TPREL
; HAS: memw(##theirs@IE)
; HAS: .comm shared,4,4
; HAS: .weak fallback
; HAS: .word .L.str+1
; HAS: .word .L.str-relative
; HAS: .section .init_array.101
; HAS: .set alias,pointer+4
; HAS: "a \"b\"; c":
; HAS: .ascii "say \042hi\042\012
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

@mine = thread_local global i32 7
@theirs = external thread_local global i32
@shared = common global i32 0
@fallback = weak global i16 1
@.str = private constant [9 x i8] c"say \22hi\22\0A"
@pointer = global { ptr, i64 } { ptr getelementptr (i8, ptr @.str, i32 1), i64 -1 }
@relative = constant i32 sub (i32 ptrtoint (ptr @.str to i32), i32 ptrtoint (ptr @relative to i32))
@alias = alias i32, getelementptr (i8, ptr @pointer, i32 4)
@"a \22b\22; c" = global i8 0
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @start, ptr null }]

define void @start() {
  %v = load i32, ptr @mine
  store i32 %v, ptr @theirs
  store i8 1, ptr @"a \22b\22; c"
  ret void
}

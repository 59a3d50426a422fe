; Each addressing mode, a stored constant and an update in memory. A volatile update stays three instructions.
; CHECK: --mtriple=hexagon -o -
; HAS: memw(r0+#12)
; HAS: memh(r0+r1<<#1)
; HAS: <<#2+##table)
; HAS: memw(##table+8)
; HAS: memb(r0+#5) = #-3
; HAS: memw(r0+#0) += #1
; LACKS: memh(r0+#0) +=
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

@table = global [8 x i32] zeroinitializer

define i32 @offset(ptr %p) {
  %q = getelementptr i32, ptr %p, i32 3
  %v = load i32, ptr %q
  ret i32 %v
}

define i32 @indexed(ptr %p, i32 %i) {
  %q = getelementptr i16, ptr %p, i32 %i
  %v = load i16, ptr %q
  %r = sext i16 %v to i32
  ret i32 %r
}

define void @global(i32 %i) {
  %v = load i32, ptr getelementptr (i32, ptr @table, i32 2)
  %q = getelementptr i32, ptr @table, i32 %i
  store i32 %v, ptr %q
  ret void
}

define void @constant(ptr %p) {
  %q = getelementptr i8, ptr %p, i32 5
  store i8 -3, ptr %q
  ret void
}

define void @update(ptr %p) {
  %old = load i32, ptr %p
  %new = add i32 %old, 1
  store i32 %new, ptr %p
  ret void
}

define void @volatile(ptr %p) {
  %old = load volatile i16, ptr %p
  %new = add i16 %old, 1
  store volatile i16 %new, ptr %p
  ret void
}

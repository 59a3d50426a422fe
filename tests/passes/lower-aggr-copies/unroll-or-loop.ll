; Hexagon calls its library for the block of unknown size.
; RUN: --mtriple=nvptx64 --run-pass=nvptx-lower-aggr-copies --explain=nvptx-lower-aggr-copies
; HAS: 12 bytes at alignment 8 take 2 stores
; HAS: a loop moves one i32 at a time
; RUN: --mtriple=hexagon --run-pass=lower-aggr-copies --explain=lower-aggr-copies
; HAS: the target has its own way with those

define void @f(ptr %to, ptr %from, i32 %size) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %from, i32 12, i1 false)
  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 1, i32 %size, i1 false)
  ret void
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=nvptx-lower-aggr-copies --explain=nvptx-lower-aggr-copies
; ; *** nvptx-lower-aggr-copies on @f ***
;  define void @f(ptr %to, ptr %from, i32 %size) {
;  0:
; -  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %from, i32 12, i1 false)
; +  %t.15 = load i64, ptr %from, align 8
; +  %t.16 = getelementptr i8, ptr %from, i32 8
; +  %t.17 = load i32, ptr %t.16, align 8
; +  store i64 %t.15, ptr %to, align 8
; +  %t.18 = getelementptr i8, ptr %to, i32 8
; +  store i32 %t.17, ptr %t.18, align 8
; -  call void @llvm.memset.p0.i32(ptr align 4 %to, i8 1, i32 %size, i1 false)
; +  %t.3 = zext i32 %size to i64
; +  %t.4 = and i64 %t.3, -4
; +  %t.5 = icmp ne i64 %t.4, 0
; +  br i1 %t.5, label %b.2, label %b.1
; +b.2:
; +  br label %b.4
; +b.4:
; +  %t.6 = phi i64 [ 0, %b.2 ], [ %t.8, %b.4 ]
; +  %t.7 = getelementptr i8, ptr %to, i64 %t.6
; +  store i32 16843009, ptr %t.7, align 4
; +  %t.8 = add i64 %t.6, 4
; +  %t.9 = icmp ne i64 %t.8, %t.4
; +  br i1 %t.9, label %b.4, label %b.3
; +b.3:
; +  br label %b.1
; +b.1:
; +  %t.10 = icmp ne i64 %t.3, %t.4
; +  br i1 %t.10, label %b.6, label %b.5
; +b.6:
; +  br label %b.8
; +b.8:
; +  %t.11 = phi i64 [ %t.4, %b.6 ], [ %t.13, %b.8 ]
; +  %t.12 = getelementptr i8, ptr %to, i64 %t.11
; +  store i8 1, ptr %t.12, align 1
; +  %t.13 = add i64 %t.11, 1
; +  %t.14 = icmp ne i64 %t.13, %t.3
; +  br i1 %t.14, label %b.8, label %b.7
; +b.7:
; +  br label %b.5
; +b.5:
;    ret void
;  }
; applied copy-loop: a loop moves one i32 at a time
; applied unroll-copy: 12 bytes at alignment 8 take 2 stores
; $ --mtriple=hexagon --run-pass=lower-aggr-copies --explain=lower-aggr-copies
; ; *** lower-aggr-copies on @f ***
;  define void @f(ptr %to, ptr %from, i32 %size) {
;  0:
; -  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %from, i32 12, i1 false)
; +  %t.3 = load i64, ptr %from, align 8
; +  %t.4 = getelementptr i8, ptr %from, i32 8
; +  %t.5 = load i32, ptr %t.4, align 8
; +  store i64 %t.3, ptr %to, align 8
; +  %t.6 = getelementptr i8, ptr %to, i32 8
; +  store i32 %t.5, ptr %t.6, align 8
;    call void @llvm.memset.p0.i32(ptr align 4 %to, i8 1, i32 %size, i1 false)
;    ret void
; declined copy-loop: the block is large or of unknown size, and the target has its own way with those
; applied unroll-copy: 12 bytes at alignment 8 take 2 stores

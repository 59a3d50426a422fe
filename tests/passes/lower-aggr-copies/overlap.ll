; Ranges that overlap, in both directions, with bytes left over after the words.
; CHECK: run --mtriple=nvptx64 --at=nvptx-lower-aggr-copies --check-passes --entry=move --args=4,0,11
; HAS: "value":"1443412511226594308"},
; CHECK: run --mtriple=nvptx64 --at=nvptx-lower-aggr-copies --check-passes --entry=move --args=0,4,11
; HAS: "value":"2018742948262840328"},
; CHECK: run --mtriple=nvptx64 --at=nvptx-lower-aggr-copies --check-passes --entry=move --args=4,0,0
; HAS: "value":"1731642887311460360"},
; CHECK: run --mtriple=nvptx64 --at=nvptx-lower-aggr-copies --check-passes --entry=move --args=4,0,3
; HAS: "value":"1732773202444683272"},
; CHECK: run --mtriple=nvptx64 --at=nvptx-lower-aggr-copies --check-passes --entry=shift --args=[0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20]
; HAS: [9,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19]

@text = global [16 x i8] c"abcdefghijklmnop", align 8

define i64 @move(i32 %to, i32 %from, i32 %size) {
  %p = getelementptr i8, ptr @text, i32 %to
  %q = getelementptr i8, ptr @text, i32 %from
  call void @llvm.memmove.p0.p0.i32(ptr align 4 %p, ptr align 4 %q, i32 %size, i1 false)
  %all = load <2 x i64>, ptr @text, align 8
  %r = call i64 @llvm.vector.reduce.xor.v2i64(<2 x i64> %all)
  ret i64 %r
}

; The aggregate is read before the store in between, and written after it.
define void @shift(ptr %p) {
  %block = load [20 x i32], ptr %p, align 4
  store i32 9, ptr %p, align 4
  %next = getelementptr i32, ptr %p, i32 1
  store [20 x i32] %block, ptr %next, align 4
  ret void
}

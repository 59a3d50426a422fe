; The slot is read as an i1, but the copies through it carry the whole byte.
; CHECK: run --mtriple=nvptx64 --at=mem2reg --entry=f --args=[6,0],0
; HAS: "buffer":[6,6]

define i1 @f(ptr %p, i1 %is.flag) {
  %union = alloca i8, align 1
  call void @llvm.memcpy.p0.p0.i32(ptr %union, ptr %p, i32 1, i1 false)
  %out = getelementptr i8, ptr %p, i32 4
  call void @llvm.memcpy.p0.p0.i32(ptr %out, ptr %union, i32 1, i1 false)
  br i1 %is.flag, label %read, label %exit
read:
  %flag = load i1, ptr %union, align 1
  ret i1 %flag
exit:
  ret i1 false
}

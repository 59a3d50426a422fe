; Two arrays that are never needed at the
; same time.

define i32 @scratch(i32 %i, i32 %x) {
entry:
  %first = alloca [16 x i32], align 4
  %second = alloca [16 x i32], align 4
  %slot = and i32 %i, 15

  call void @llvm.lifetime.start.p0(ptr %first)
  %p = getelementptr inbounds i32, ptr %first, i32 %slot
  store volatile i32 %x, ptr %p
  %a = load volatile i32, ptr %p
  call void @llvm.lifetime.end.p0(ptr %first)

  call void @llvm.lifetime.start.p0(ptr %second)
  %q = getelementptr inbounds i32, ptr %second, i32 %slot
  store volatile i32 %i, ptr %q
  %b = load volatile i32, ptr %q
  call void @llvm.lifetime.end.p0(ptr %second)

  %sum = add i32 %a, %b
  ret i32 %sum
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)

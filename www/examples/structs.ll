; A struct passed by value, a local that is
; made in a branch, and a copy with no
; memcpy to call.

%Range = type { i32, i32 }

define ptx_kernel void @pick(ptr byval(%Range) %range, ptr %from, ptr %to) {
entry:
  %first = load i32, ptr %range
  %count.p = getelementptr inbounds %Range, ptr %range, i32 0, i32 1
  %count = load i32, ptr %count.p
  %any = icmp sgt i32 %count, 0
  br i1 %any, label %copy, label %done

copy:
  %window = alloca [64 x i32], align 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 4 %window, ptr align 4 %from, i64 256, i1 false)
  %chosen.p = getelementptr inbounds i32, ptr %window, i32 %first
  %chosen = load i32, ptr %chosen.p
  store i32 %chosen, ptr %to
  br label %done

done:
  ret void
}

declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)

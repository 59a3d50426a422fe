; RUN: --mtriple=nvptx64 --run-pass=nvptx-lower-struct-args --explain=nvptx-lower-struct-args
; HAS: is only loaded from
; HAS: works on a copy
; CHECK: --mtriple=nvptx64
; HAS: [reads_param_0+8]
; TOOL: ptxas -arch=sm_75 -c %s -o %t
%pair = type { i32, [3 x i32] }
declare void @escape(ptr)

define ptx_kernel void @reads(ptr byval(%pair) align 4 %s, ptr addrspace(1) %out, i64 %i) {
  %second = getelementptr %pair, ptr %s, i64 0, i32 1, i64 1
  %any = getelementptr %pair, ptr %s, i64 0, i32 1, i64 %i
  %a = load i32, ptr %second
  %b = load i32, ptr %any
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

define ptx_kernel void @escapes(ptr byval(%pair) align 4 %s) {
  call void @escape(ptr %s)
  ret void
}

define i32 @not_a_kernel(ptr byval(%pair) align 4 %s) {
  %a = load i32, ptr %s
  ret i32 %a
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=nvptx-lower-struct-args --explain=nvptx-lower-struct-args
; ; *** nvptx-lower-struct-args on @reads ***
;  define ptx_kernel void @reads(ptr byval(%pair) align 4 %s, ptr addrspace(1) %out, i64 %i) {
;  0:
; +  %t.8 = addrspacecast ptr %s to ptr addrspace(101)
; -  %second = getelementptr %pair, ptr %s, i64 0, i32 1, i64 1
; +  %second = getelementptr %pair, ptr addrspace(101) %t.8, i64 0, i32 1, i64 1
; -  %any = getelementptr %pair, ptr %s, i64 0, i32 1, i64 %i
; +  %any = getelementptr %pair, ptr addrspace(101) %t.8, i64 0, i32 1, i64 %i
; -  %a = load i32, ptr %second, align 4
; +  %a = load i32, ptr addrspace(101) %second, align 4
; -  %b = load i32, ptr %any, align 4
; +  %b = load i32, ptr addrspace(101) %any, align 4
;    %sum = add i32 %a, %b
;    store i32 %sum, ptr addrspace(1) %out, align 4
; applied read-in-place: %s is only loaded from, so it is read where it lies, in .param space.
; ; *** nvptx-lower-struct-args on @escapes ***
;  define ptx_kernel void @escapes(ptr byval(%pair) align 4 %s) {
;  0:
; +  %t.1 = alloca %pair, align 4
; +  %t.2 = addrspacecast ptr %s to ptr addrspace(101)
; +  call void @llvm.memcpy.p0.p101.i64(ptr align 4 %t.1, ptr addrspace(101) align 4 %t.2, i64 16, i1 false)
; -  call void @escape(ptr %s)
; +  call void @escape(ptr %t.1)
;    ret void
;  }
; declined read-in-place: This does more than load from %s.
; applied copy-to-local: .param space is read-only, so the kernel works on a copy of %s.

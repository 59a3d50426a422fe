; RUN: --mtriple=spirv64 --explain=spirv-whole-objects
; LACKS: applied
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define void @f() {
  %a = alloca [8 x float]
  %padded = alloca { i8, i64 }
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 28, i1 false)
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 1, i64 32, i1 false)
  call void @llvm.memset.p0.i64(ptr align 8 %padded, i8 0, i64 16, i1 false)
  call void @use(ptr %a, ptr %padded)
  ret void
}

declare void @use(ptr, ptr)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-whole-objects
; ; *** spirv-whole-objects changed nothing ***

; RUN: --mtriple=spirv64 --explain=spirv-whole-objects
; HAS: store [8 x float] zeroinitializer
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define void @f() {
  %a = alloca [8 x float]
  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 32, i1 false)
  call void @use(ptr %a)
  ret void
}

declare void @use(ptr)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-whole-objects
; ; *** spirv-whole-objects on @f ***
;  0:
;    %a = alloca [8 x float], align 4
; -  call void @llvm.memset.p0.i64(ptr align 4 %a, i8 0, i64 32, i1 false)
; +  store [8 x float] zeroinitializer, ptr %a, align 4
;    call void @use(ptr %a)
;    ret void
; applied clear-object: The bytes are exactly one object, so its null value is stored.

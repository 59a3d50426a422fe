; RUN: --mtriple=nvptx64 --run-pass=nvptx-image-optimizer --explain=nvptx-image-optimizer
; HAS: make %image a `.texref`
; HAS: %unknown is not a parameter with an image annotation
define ptx_kernel void @read(i64 %image, i64 %unknown, ptr %out) {
  %is_surface = call i1 @llvm.nvvm.istypep.surface(i64 %image)
  br i1 %is_surface, label %surface, label %texture
surface:
  store i32 1, ptr %out
  ret void
texture:
  %is_sampler = call i1 @llvm.nvvm.istypep.sampler(i64 %unknown)
  store i1 %is_sampler, ptr %out
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @read, !"rdoimage", i32 0}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=nvptx-image-optimizer --explain=nvptx-image-optimizer
; ; *** nvptx-image-optimizer on @read ***
;  define ptx_kernel void @read(i64 %image, i64 %unknown, ptr %out) {
;  0:
; -  %is_surface = call i1 @llvm.nvvm.istypep.surface(i64 %image)
; -  br i1 %is_surface, label %surface, label %texture
; +  br label %texture
; -surface:
; -  store i32 1, ptr %out, align 4
; -  ret void
;  texture:
;    %is_sampler = call i1 @llvm.nvvm.istypep.sampler(i64 %unknown)
; applied known-image-type: The annotations make %image a `.texref`.
; declined known-image-type: %unknown is not a parameter with an image annotation.

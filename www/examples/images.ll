; OpenCL on NVIDIA: is this image a texture
; or a surface? The annotations at the
; bottom have the answer.

target triple = "nvptx64-nvidia-nvcl"

define ptx_kernel void @width(i64 %image, ptr addrspace(1) %out) {
entry:
  %is.texture = call i1 @llvm.nvvm.istypep.texture(i64 %image)
  br i1 %is.texture, label %texture, label %surface

texture:
  %t = call i32 @llvm.nvvm.txq.width(i64 %image)
  br label %done

surface:
  %s = call i32 @llvm.nvvm.suq.width(i64 %image)
  br label %done

done:
  %width = phi i32 [ %t, %texture ], [ %s, %surface ]
  store i32 %width, ptr addrspace(1) %out
  ret void
}

declare i1 @llvm.nvvm.istypep.texture(i64)
declare i32 @llvm.nvvm.txq.width(i64)
declare i32 @llvm.nvvm.suq.width(i64)

!nvvm.annotations = !{!0}
!0 = !{ptr @width, !"rdoimage", i32 0}

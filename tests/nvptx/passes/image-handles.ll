; RUN: --mtriple=nvptx64-nvidia-nvcl --explain=nvptx-replace-image-handles
; HAS: &param_0, &param_1
; CHECK: --mtriple=nvptx64-nvidia-nvcl
; HAS: [read_param_0, read_param_1, {%r1}]
; TOOL: ptxas -arch=sm_75 %s -o %t
; CHECK: --mtriple=nvptx64-nvidia-cuda
; HAS: [%rd1, %rd2, {%r1}]
define ptx_kernel void @read(i64 %image, i64 %sampler, ptr addrspace(1) %out, i32 %x) {
  %texel = call { float, float, float, float } @llvm.nvvm.tex.1d.v4f32.s32(i64 %image, i64 %sampler, i32 %x)
  %red = extractvalue { float, float, float, float } %texel, 0
  store float %red, ptr addrspace(1) %out
  ret void
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @read, !"rdoimage", i32 0}
!1 = !{ptr @read, !"sampler", i32 1}

; ---- expected ----
; $ --mtriple=nvptx64-nvidia-nvcl --explain=nvptx-replace-image-handles
; ; *** nvptx-replace-image-handles on @read ***
;  define ptx_kernel void @read(i64, i64, ptr addrspace(1), i32) {
;  bb.0.0:
; -  %0:i64 = LD_PARAM &param_0, 0, #param, #u64
; -  %1:i64 = LD_PARAM &param_1, 0, #param, #u64
;    %2:i64 = LD_PARAM &param_2, 0, #param, #u64
;    %3:i32 = LD_PARAM &param_3, 0, #param, #u32
; -  %4:float, %5:float, %6:float, %7:float = INTRINSIC_EFFECTS i64 asm sideeffect "tex.1d.v4.f32.s32 \09{$0, $1, $2, $3}, [$4, $5, {$6}];", "", %0, %1, %3
; +  %4:float, %5:float, %6:float, %7:float = INTRINSIC_EFFECTS i64 asm sideeffect "tex.1d.v4.f32.s32 \09{$0, $1, $2, $3}, [$4, $5, {$6}];", "", &param_0, &param_1, %3
;    ST %2, 0, %4, #global, #f32 :: (float, addrspace(1), align 4)
;    RET
; applied name-image: This device has no image handles, so the instruction names the image itself.
; applied name-image: This device has no image handles, so the instruction names the image itself.

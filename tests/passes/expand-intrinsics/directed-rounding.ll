; A GPU has no rounding mode to switch, so this is not a plain fadd.
; RUN: --mtriple=nvptx64 --run-pass=expand-intrinsics --explain=expand-intrinsics
; HAS: has no expansion for these arguments

define float @f(float %x) {
  %r = call float @llvm.experimental.constrained.fadd.f32(float %x, float 1.0, metadata !"round.upward", metadata !"fpexcept.strict")
  ret float %r
}

declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=expand-intrinsics --explain=expand-intrinsics
; ; *** expand-intrinsics on @f ***
; declined expand-intrinsic: @llvm.experimental.constrained.fadd.f32 has no expansion for these arguments

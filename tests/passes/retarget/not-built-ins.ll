; A function that the module defines, or declares with another type, is no built-in. Nor is C++'s `max` on a CPU.
; CHECK: --mtriple=nvptx64 --stop-after=retarget
; HAS: call float @sqrtf(
; HAS: call i32 @floor(
; HAS: call i32 @_Z3maxii(
; HAS: @llvm.ceil

target triple = "x86_64-unknown-linux-gnu"

define float @sqrtf(float %x) {
  ret float %x
}

define float @f(float %x, i32 %n) {
  %own = call float @sqrtf(float %x)
  %odd = call i32 @floor(i32 %n)
  %max = call i32 @_Z3maxii(i32 %odd, i32 1)
  %up = call float @ceilf(float %own)
  ret float %up
}

declare i32 @floor(i32)
declare i32 @_Z3maxii(i32, i32)
declare float @ceilf(float)

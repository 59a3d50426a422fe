; CUDA's maths library asks the compiler
; which chip it is for. Choose sm_60 as the
; CPU and the other arm survives.

@arch = private constant [12 x i8] c"__CUDA_ARCH\00"

define float @scale(float %x, float %y) {
entry:
  %arch = call i32 @__nvvm_reflect(ptr @arch)
  %recent = icmp uge i32 %arch, 700
  br i1 %recent, label %fused, label %plain

fused:
  %f = call float @llvm.fma.f32(float %x, float %y, float 1.0)
  ret float %f

plain:
  %product = fmul float %x, %y
  %p = fadd float %product, 1.0
  ret float %p
}

declare i32 @__nvvm_reflect(ptr)
declare float @llvm.fma.f32(float, float, float)

; CHECK: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: the product is not `reassoc`
; LACKS: G_FLDEXP

define float @strict(float %x, i32 %n) {
  %f = sitofp i32 %n to float
  %p = call float @llvm.exp2.f32(float %f)
  %r = fmul float %x, %p
  ret float %r
}

define float @unsigned(float %x, i32 %n) {
  %f = uitofp i32 %n to float
  %p = call float @llvm.exp2.f32(float %f)
  %r = fmul fast float %x, %p
  ret float %r
}

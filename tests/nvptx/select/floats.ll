; CHECK: --mtriple=nvptx64 --explain=instruction-select
; HAS: do not both have the `contract` flag
; CHECK: --mtriple=nvptx64
; HAS: fma.rn.f32
; HAS: mul.rn.f64
; HAS: rsqrt.approx.ftz.f32
; HAS: __nv_sin, (param0)
; TOOL: ptxas -arch=sm_75 -c %s -o %t
define float @contracted(float %a, float %b, float %c) {
  %product = fmul contract float %a, %b
  %sum = fsub contract float %c, %product
  ret float %sum
}

define double @exact(double %a, double %b, double %c) {
  %product = fmul double %a, %b
  %sum = fadd contract double %product, %c
  %sine = call double @llvm.sin.f64(double %sum)
  ret double %sine
}

define float @rough(float %a) "denormal-fp-math-f32"="preserve-sign,preserve-sign" {
  %root = call afn float @llvm.sqrt.f32(float %a)
  %inverse = fdiv afn float 1.0, %root
  ret float %inverse
}

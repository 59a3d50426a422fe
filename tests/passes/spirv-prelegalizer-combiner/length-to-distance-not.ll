; CHECK: --mtriple=spirv64
; HAS: length
; LACKS: distance

define float @sum(<4 x float> %a, <4 x float> %b) {
  %d = fadd <4 x float> %a, %b
  %l = call float @_Z6lengthDv4_f(<4 x float> %d)
  ret float %l
}

define float @unoptimised(<4 x float> %a, <4 x float> %b) noinline optnone {
  %d = fsub <4 x float> %a, %b
  %l = call float @_Z6lengthDv4_f(<4 x float> %d)
  ret float %l
}

declare float @_Z6lengthDv4_f(<4 x float>)

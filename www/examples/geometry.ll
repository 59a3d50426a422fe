; How far apart two points are, and the
; direction of one, written the long way.

target triple = "spirv64-unknown-unknown"

define spir_kernel void @measure(ptr addrspace(1) %points, ptr addrspace(1) %out) {
entry:
  %a = load <4 x float>, ptr addrspace(1) %points
  %b.p = getelementptr <4 x float>, ptr addrspace(1) %points, i64 1
  %b = load <4 x float>, ptr addrspace(1) %b.p

  %step = fsub <4 x float> %a, %b
  %apart = call spir_func float @_Z6lengthDv4_f(<4 x float> %step)
  store float %apart, ptr addrspace(1) %out

  %size = call spir_func float @_Z6lengthDv4_f(<4 x float> %a)
  %one = insertelement <4 x float> poison, float %size, i32 0
  %sizes = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %direction = fdiv <4 x float> %a, %sizes
  store <4 x float> %direction, ptr addrspace(1) %points
  ret void
}

declare spir_func float @_Z6lengthDv4_f(<4 x float>)

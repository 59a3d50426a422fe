; Every step gives what the input does: for ordinary numbers, NaN and both zeros.
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=distance --args=4,6,1,2
; HAS: "returned": {"type":"f32","value":5.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=distance --args=nan,6,1,2
; HAS: "returned": {"type":"f32","value":"nan"}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=distance --args=-0.0,0,0,-0.0
; HAS: "returned": {"type":"f32","value":0.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=normalize --args=3,4
; HAS: "returned": {"type":"f32","value":0.6}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=normalize --args=-0.0,4
; HAS: "returned": {"type":"f32","value":-0.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=normalize --args=0,0
; HAS: "returned": {"type":"f32","value":"nan"}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=normalize --args=nan,4
; HAS: "returned": {"type":"f32","value":"nan"}
; CHECK: run --mtriple=spirv64 --check-passes --entry=normalize --args=0,0
; HAS: "returned": {"type":"f32","value":"nan"}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=faceforward --args=2,-1,3
; HAS: "returned": {"type":"f32","value":2.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=faceforward --args=2,1,3
; HAS: "returned": {"type":"f32","value":-2.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=faceforward --args=0,-0.0,3
; HAS: "returned": {"type":"f32","value":-0.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=faceforward --args=-0.0,-1,3
; HAS: "returned": {"type":"f32","value":-0.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=faceforward --args=2,nan,3
; HAS: "returned": {"type":"f32","value":-2.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=degrees --args=1.5
; HAS: "returned": {"type":"f32","value":85.94367}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=degrees --args=-0.0
; HAS: "returned": {"type":"f32","value":-0.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=degrees --args=nan
; HAS: "returned": {"type":"f32","value":"nan"}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=ldexp --args=1.5,-3
; HAS: "returned": {"type":"f32","value":0.1875}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=ldexp --args=-0.0,5
; HAS: "returned": {"type":"f32","value":-0.0}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=ldexp --args=nan,5
; HAS: "returned": {"type":"f32","value":"nan"}
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=matrices --args=[1.0,2.0,3.0,4.0]
; HAS: "buffer":[5.0,11.0,11.0,25.0]
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=matrices --args=[-0.0,0,nan,4]
; HAS: "buffer":[0.0,"nan","nan","nan"]
; CHECK: run --mtriple=spirv-unknown-vulkan --check-passes --entry=known_bits --args=-559038737
; HAS: "returned": {"type":"i32","value":222}

define float @distance(float %ax, float %ay, float %bx, float %by) {
  %a = call <2 x float> @pair(float %ax, float %ay)
  %b = call <2 x float> @pair(float %bx, float %by)
  %d = fsub <2 x float> %a, %b
  %l = call float @llvm.spv.length.v2f32(<2 x float> %d)
  ret float %l
}

define float @normalize(float %x, float %y) {
  %v = call <2 x float> @pair(float %x, float %y)
  %l = call float @llvm.spv.length.v2f32(<2 x float> %v)
  %first = insertelement <2 x float> poison, float %l, i32 0
  %all = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  %n = fdiv <2 x float> %v, %all
  %r = extractelement <2 x float> %n, i32 0
  ret float %r
}

define float @faceforward(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp olt float %dot, 0.0
  %flipped = fneg float %n
  %r = select i1 %faces, float %n, float %flipped
  ret float %r
}

define float @degrees(float %x) {
  %d = fmul float %x, 0x404CA5DC20000000
  ret float %d
}

define float @ldexp(float %x, i32 %n) {
  %f = sitofp i32 %n to float
  %p = call float @llvm.exp2.f32(float %f)
  %r = fmul reassoc float %x, %p
  ret float %r
}

define void @matrices(ptr %io) {
  %m = load <4 x float>, ptr %io
  %t = call <4 x float> @llvm.matrix.transpose.v4f32(<4 x float> %m, i32 2, i32 2)
  %p = call <4 x float> @llvm.matrix.multiply.v4f32.v4f32.v4f32(<4 x float> %t, <4 x float> %m, i32 2, i32 2, i32 2)
  store <4 x float> %p, ptr %io
  ret void
}

define i32 @known_bits(i32 %x) {
  %top = lshr i32 %x, 24
  %masked = and i32 %top, 255
  %byte = trunc i32 %masked to i8
  %word = zext i8 %byte to i32
  ret i32 %word
}

define <2 x float> @pair(float %x, float %y) {
  %first = insertelement <2 x float> poison, float %x, i32 0
  %both = insertelement <2 x float> %first, float %y, i32 1
  ret <2 x float> %both
}

declare float @llvm.spv.length.v2f32(<2 x float>)

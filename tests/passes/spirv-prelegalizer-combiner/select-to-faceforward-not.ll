; CHECK: --mtriple=spirv-unknown-vulkan --explain=spirv-prelegalizer-combiner
; HAS: the unordered comparison holds for NaN
; HAS: faceforward needs three operands of one type
; LACKS: G_FFACEFORWARD

define float @unordered(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp ult float %dot, 0.0
  %flipped = fneg float %n
  %r = select i1 %faces, float %n, float %flipped
  ret float %r
}

define float @or_equal(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp ole float %dot, 0.0
  %flipped = fneg float %n
  %r = select i1 %faces, float %n, float %flipped
  ret float %r
}

define float @subtracted_from_plus_zero(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp olt float %dot, 0.0
  %flipped = fsub float 0.0, %n
  %r = select i1 %faces, float %n, float %flipped
  ret float %r
}

define <2 x float> @zeros_of_one_sign(<2 x float> %i, <2 x float> %g) {
  %dot = call float @llvm.spv.fdot.v2f32(<2 x float> %i, <2 x float> %g)
  %faces = fcmp olt float %dot, 0.0
  %r = select i1 %faces, <2 x float> <float 1.0, float 0.0>, <2 x float> <float -1.0, float 0.0>
  ret <2 x float> %r
}

define <2 x float> @lane_by_lane(<2 x float> %n, <2 x float> %i, <2 x float> %g) {
  %products = fmul <2 x float> %i, %g
  %faces = fcmp olt <2 x float> %products, zeroinitializer
  %flipped = fneg <2 x float> %n
  %r = select <2 x i1> %faces, <2 x float> %n, <2 x float> %flipped
  ret <2 x float> %r
}

define <2 x float> @scalar_product(<2 x float> %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp olt float %dot, 0.0
  %flipped = fneg <2 x float> %n
  %r = select i1 %faces, <2 x float> %n, <2 x float> %flipped
  ret <2 x float> %r
}

declare float @llvm.spv.fdot.v2f32(<2 x float>, <2 x float>)

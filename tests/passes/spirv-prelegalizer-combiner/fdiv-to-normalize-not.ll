; CHECK: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: normalize(0) is 0 where the division gives NaN
; LACKS: G_FNORMALIZE
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: Normalize

define <2 x float> @may_be_nan(<2 x float> %v) {
  %l = call float @llvm.spv.length.v2f32(<2 x float> %v)
  %first = insertelement <2 x float> poison, float %l, i32 0
  %all = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  %n = fdiv <2 x float> %v, %all
  ret <2 x float> %n
}

define <2 x float> @length_of_another(<2 x float> %v, <2 x float> %w) {
  %l = call float @llvm.spv.length.v2f32(<2 x float> %w)
  %first = insertelement <2 x float> poison, float %l, i32 0
  %all = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  %n = fdiv nnan <2 x float> %v, %all
  ret <2 x float> %n
}

define <2 x float> @one_lane_only(<2 x float> %v, <2 x float> %w) {
  %l = call float @llvm.spv.length.v2f32(<2 x float> %v)
  %mixed = insertelement <2 x float> %w, float %l, i32 0
  %n = fdiv nnan <2 x float> %v, %mixed
  ret <2 x float> %n
}

declare float @llvm.spv.length.v2f32(<2 x float>)

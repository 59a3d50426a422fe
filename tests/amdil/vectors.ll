; A vector stays one register, and a splat is only a swizzle.
; CHECK: --mtriple=amdil
; HAS: uav_raw_load_id(11) r66, r65.x
; HAS: mul_ieee r66, r66, r65.y
; HAS: mov r66, r66.wzyx
; HAS: uav_raw_store_id(11) mem0, r65.x, r66

define void @f(ptr addrspace(1) %data, float %scale) {
  %vector = load <4 x float>, ptr addrspace(1) %data
  %one = insertelement <4 x float> poison, float %scale, i32 0
  %all = shufflevector <4 x float> %one, <4 x float> poison, <4 x i32> zeroinitializer
  %scaled = fmul <4 x float> %vector, %all
  %turned = shufflevector <4 x float> %scaled, <4 x float> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  store <4 x float> %turned, ptr addrspace(1) %data
  ret void
}

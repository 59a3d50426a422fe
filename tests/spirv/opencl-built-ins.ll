; CHECK: --mtriple=spirv64
; HAS: fclamp
; HAS: u_clamp
; HAS: mad
; HAS: native_sin
; HAS: s_hadd
; HAS: smoothstep
; HAS: cross
; HAS: hypot
; HAS: sincos
; HAS: frexp
; HAS: pown
; HAS: vloadn
; HAS: vstore_half_r
; HAS: s_upsample
; HAS: u_mul_hi
; HAS: BuiltIn GlobalOffset
; HAS: BuiltIn SubgroupSize
; LACKS: OpFunctionCall
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=memory --args=[1.0,2.0,3.0,4.0,5.0,6.0]
; HAS: "buffer":[4.0,4.5,4.5,4.0,5.0,6.0]
; CHECK: run --mtriple=spirv64 --check-passes --entry=integers --args=200,7
; HAS: "value":103}

define <4 x float> @floats(<4 x float> %v, float %s, ptr %out) {
  %a = call <4 x float> @_Z3madDv4_fS_S_(<4 x float> %v, <4 x float> %v, <4 x float> %v)
  %b = call <4 x float> @_Z10native_sinDv4_f(<4 x float> %a)
  %c = call <4 x float> @_Z10smoothstepffDv4_f(float 0.0, float %s, <4 x float> %b)
  %d = call <4 x float> @_Z5crossDv4_fS_(<4 x float> %c, <4 x float> %v)
  %e = call <4 x float> @_Z5hypotDv4_fS_(<4 x float> %d, <4 x float> %v)
  %f = call <4 x float> @_Z6sincosDv4_fPS_(<4 x float> %e, ptr %out)
  %g = call <4 x float> @llvm.powi.v4f32.i16(<4 x float> %f, i16 3)
  %split = call { <4 x float>, <4 x i32> } @llvm.frexp.v4f32.v4i32(<4 x float> %g)
  %r = extractvalue { <4 x float>, <4 x i32> } %split, 0
  ret <4 x float> %r
}

define i32 @integers(i32 %a, i32 %b) {
  %mean = call i32 @_Z4haddii(i32 %a, i32 %b)
  %r = call i32 @_Z5clampjjj(i32 %mean, i32 %b, i32 %a)
  ret i32 %r
}

define i64 @wide(i32 %a, i32 %b) {
  %high = call i32 @_Z6mul_hijj(i32 %a, i32 %b)
  %r = call i64 @_Z8upsampleij(i32 %high, i32 %b)
  ret i64 %r
}

define void @memory(ptr addrspace(1) %p) {
  %v = call <3 x float> @_Z6vload3mPU3AS1Kf(i64 1, ptr addrspace(1) %p)
  %c = call <3 x float> @_Z5clampDv3_fff(<3 x float> %v, float 0.0, float 4.5)
  call void @_Z7vstore3Dv3_fmPU3AS1f(<3 x float> %c, i64 0, ptr addrspace(1) %p)
  ret void
}

define void @rounded(float %x, ptr addrspace(1) %p) {
  call void @_Z15vstore_half_rtzfmPU3AS1Dh(float %x, i64 2, ptr addrspace(1) %p)
  ret void
}

define i64 @queries(i32 %dimension) {
  %offset = call i64 @_Z17get_global_offsetj(i32 %dimension)
  %size = call i32 @_Z18get_sub_group_sizev()
  %wide = zext i32 %size to i64
  %r = add i64 %offset, %wide
  ret i64 %r
}

declare <4 x float> @_Z3madDv4_fS_S_(<4 x float>, <4 x float>, <4 x float>)
declare <4 x float> @_Z10native_sinDv4_f(<4 x float>)
declare <4 x float> @_Z10smoothstepffDv4_f(float, float, <4 x float>)
declare <4 x float> @_Z5crossDv4_fS_(<4 x float>, <4 x float>)
declare <4 x float> @_Z5hypotDv4_fS_(<4 x float>, <4 x float>)
declare <4 x float> @_Z6sincosDv4_fPS_(<4 x float>, ptr)
declare i32 @_Z4haddii(i32, i32)
declare i32 @_Z5clampjjj(i32, i32, i32)
declare i32 @_Z6mul_hijj(i32, i32)
declare i64 @_Z8upsampleij(i32, i32)
declare <3 x float> @_Z6vload3mPU3AS1Kf(i64, ptr addrspace(1))
declare <3 x float> @_Z5clampDv3_fff(<3 x float>, float, float)
declare void @_Z7vstore3Dv3_fmPU3AS1f(<3 x float>, i64, ptr addrspace(1))
declare void @_Z15vstore_half_rtzfmPU3AS1Dh(float, i64, ptr addrspace(1))
declare i64 @_Z17get_global_offsetj(i32)
declare i32 @_Z18get_sub_group_sizev()

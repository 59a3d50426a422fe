; CHECK: --mtriple=spirv
; HAS: FrexpStruct
; HAS: FindILsb
; HAS: Log2
; HAS: Pow
; HAS: OpFOrdEqual
; HAS: OpBitReverse
; HAS: Normalize
; LACKS: OpOrdered
; LACKS: Vector16
; TOOL: spirv-as --target-env spv1.5 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv --check-passes --entry=power --args=-2.0,3
; HAS: "value":-8.0}
; CHECK: run --mtriple=spirv --check-passes --entry=power --args=0.0,0
; HAS: "value":1.0}
; CHECK: run --mtriple=spirv --check-passes --entry=zeros --args=0
; HAS: "value":64}
; CHECK: run --mtriple=spirv --check-passes --entry=zeros --args=8
; HAS: "value":31}
; CHECK: run --mtriple=spirv --check-passes --entry=unit --args=0.0
; HAS: "value":0.0}

define float @power(float %x, i32 %n) {
  %r = call float @llvm.powi.f32.i32(float %x, i32 %n)
  ret float %r
}

define i32 @zeros(i32 %x) {
  %leading = call i32 @llvm.ctlz.i32(i32 %x, i1 false)
  %trailing = call i32 @llvm.cttz.i32(i32 %x, i1 false)
  %r = add i32 %leading, %trailing
  ret i32 %r
}

define float @unit(float %x) {
  %r = call float @_Z9normalizef(float %x)
  ret float %r
}

define i1 @floats(float %x) {
  %split = call { float, i32 } @llvm.frexp.f32.i32(float %x)
  %fraction = extractvalue { float, i32 } %split, 0
  %log = call float @llvm.log10.f32(float %fraction)
  %rounded = call float @llvm.round.f32(float %log)
  %r = fcmp ord float %rounded, %x
  ret i1 %r
}

define <8 x i32> @long_vector(<8 x i32> %v, <2 x i64> %w) {
  %r = call <8 x i32> @llvm.bitreverse.v8i32(<8 x i32> %v)
  ret <8 x i32> %r
}

define i64 @wide_count(i64 %x) {
  %r = call i64 @llvm.ctpop.i64(i64 %x)
  ret i64 %r
}

declare float @_Z9normalizef(float)

; An inactive lane is not touched, even beyond the end of its object. Fixed-point results round down and saturate.
; CHECK: run --mtriple=nvptx64 --at=dce --entry=masked --args=5
; HAS: "value":115},
; CHECK: run --mtriple=nvptx64 --at=dce --entry=fixed --args=-7,4
; HAS: "value":-4},
; CHECK: run --mtriple=nvptx64 --at=dce --entry=fixed --args=127,1
; HAS: "value":127},
; CHECK: run --mtriple=nvptx64 --at=dce --entry=fraction --args=-2.75
; HAS: "value":-1.5},

@three = global [3 x i32] [i32 1, i32 2, i32 4], align 16

define i32 @masked(i4 %bits) {
  %mask = bitcast i4 %bits to <4 x i1>
  %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr align 16 @three, <4 x i1> %mask, <4 x i32> <i32 0, i32 10, i32 0, i32 100>)
  %back = call <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32> %v)
  %sum = call i32 @llvm.vector.reduce.add.v4i32(<4 x i32> %back)
  ret i32 %sum
}

define i8 @fixed(i8 %x, i8 %y) {
  %q = call i8 @llvm.sdiv.fix.sat.i8(i8 %x, i8 %y, i32 1)
  ret i8 %q
}

define float @fraction(float %x) {
  %both = call { float, float } @llvm.modf.f32(float %x)
  %rest = extractvalue { float, float } %both, 0
  %twice = call float @llvm.experimental.constrained.fadd.f32(float %rest, float %rest, metadata !"round.dynamic", metadata !"fpexcept.strict")
  ret float %twice
}

declare <4 x i32> @llvm.masked.load.v4i32.p0(ptr, <4 x i1>, <4 x i32>)
declare <4 x i32> @llvm.vector.reverse.v4i32(<4 x i32>)
declare i8 @llvm.sdiv.fix.sat.i8(i8, i8, i32)
declare { float, float } @llvm.modf.f32(float)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)

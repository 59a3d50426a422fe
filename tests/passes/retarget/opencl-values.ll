; The values are those that the OpenCL C specification gives.
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=saturate --args=-5
; HAS: "value":0},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=saturate --args=100
; HAS: "value":100},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=saturate --args=300
; HAS: "value":-1},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=round_down --args=2147483647
; HAS: "value":2147483500.0},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=round_down --args=-16777217
; HAS: "value":-16777218.0},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=average --args=2147483647,2147483646
; HAS: "value":2147483647},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=distance --args=1,-1
; HAS: "value":-2},
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=fused --args=-2000000000,2,5
; HAS: "value":-2147483648},

target triple = "spir64-unknown-unknown"

define i8 @saturate(i32 %x) {
  %r = call i8 @_Z17convert_uchar_sati(i32 %x)
  ret i8 %r
}

define float @round_down(i32 %x) {
  %r = call float @_Z17convert_float_rtni(i32 %x)
  ret float %r
}

define i32 @average(i32 %x, i32 %y) {
  %r = call i32 @_Z5rhaddii(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @distance(i32 %x, i32 %y) {
  %r = call i32 @_Z8abs_diffjj(i32 %x, i32 %y)
  ret i32 %r
}

define i32 @fused(i32 %x, i32 %y, i32 %z) {
  %r = call i32 @_Z7mad_satiii(i32 %x, i32 %y, i32 %z)
  ret i32 %r
}

declare i8 @_Z17convert_uchar_sati(i32)
declare float @_Z17convert_float_rtni(i32)
declare i32 @_Z5rhaddii(i32, i32)
declare i32 @_Z8abs_diffjj(i32, i32)
declare i32 @_Z7mad_satiii(i32, i32, i32)

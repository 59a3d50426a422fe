; `--check-passes` compares each expansion with the operation that it replaces.
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=divide --args=-9000000000000000000,7
; HAS: "value":"6546947115446023896"},
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=1e300,7.25
; HAS: "value":6.5},
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=-1e300,3e-320
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=5e-324,5e-324
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=-4.0,2.0
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=1.5,0.0
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=1.5,inf
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=inf,2.0
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=remainder --args=1.0,3.0
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_float --args=9007199254740993,1
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_float --args=9007199254740993,0
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_float --args=-1,0
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_float --args=0,5
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_int --args=-1e30
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_int --args=0.75
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_int --args=1e300
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_int --args=-1e300
; CHECK: run --mtriple=nvptx64 --at=expand-arithmetic --check-passes --entry=to_int --args=nan

define i64 @divide(i64 %a, i64 %b) {
  %wide = sext i64 %a to i128
  %x = shl i128 %wide, 40
  %y = sext i64 %b to i128
  %q = sdiv i128 %x, %y
  %r = srem i128 %x, %y
  %sum = add i128 %q, %r
  %low = trunc i128 %sum to i64
  ret i64 %low
}

define double @remainder(double %x, double %y) {
  %r = frem double %x, %y
  ret double %r
}

define double @to_float(i64 %high, i64 %low) {
  %half = insertelement <2 x i64> poison, i64 %low, i32 0
  %both = insertelement <2 x i64> %half, i64 %high, i32 1
  %x = bitcast <2 x i64> %both to i128
  %r = sitofp i128 %x to double
  ret double %r
}

define i64 @to_int(double %x) {
  %whole = call i128 @llvm.fptosi.sat.i128.f64(double %x)
  %both = bitcast i128 %whole to <2 x i64>
  %r = call i64 @llvm.vector.reduce.add.v2i64(<2 x i64> %both)
  ret i64 %r
}

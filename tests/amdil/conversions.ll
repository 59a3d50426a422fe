; Conversions from bits. 2^40 + 2^16 is a tie, which the bit below it must break upward.
; CHECK: run --mtriple=amdil --entry=through_float --args=1099511693313 --check-passes
; HAS: 1099511758848
; CHECK: run --mtriple=amdil --entry=through_float --args=-1099511693312 --check-passes
; HAS: -1099511627776
; CHECK: run --mtriple=amdil --mcpu=rv770 --entry=through_float --args=-9223372036854775808 --check-passes
; HAS: -9223372036854775808
; CHECK: run --mtriple=amdil --entry=through_double --args=-2147483647 --check-passes
; HAS: -1073741823

define i64 @through_float(i64 %x) {
  %real = sitofp i64 %x to float
  %r = fptosi float %real to i64
  ret i64 %r
}

define i32 @through_double(i32 %x) {
  %real = sitofp i32 %x to double
  %half = fmul double %real, 0.5
  %r = fptosi double %half to i32
  ret i32 %r
}

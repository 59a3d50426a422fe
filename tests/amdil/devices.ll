; The device table: 64-bit integers are emulated, and doubles refused.
; CHECK: --mtriple=amdil --mcpu=cayman
; HAS: i64div
; HAS: dmul
; LACKS: dtoi
; LACKS: itod
; CHECK: --mtriple=amdil --mcpu=rv770
; HAS: dmul
; LACKS: i64
; CHECK: run --mtriple=amdil --mcpu=rv770 --entry=f --args=-9000000000000,7 --check-passes
; HAS: -1928571428571
; CHECK: --mtriple=amdil --mcpu=barts
; HAS: error: amdil does not support
; HAS: this device has no doubles
; CHECK: --mtriple=amdil --mattr=-fp64
; HAS: error: amdil does not support
; CHECK: --mtriple=amdil --mcpu=cedar --mattr=+fp64
; HAS: error: cedar has no hardware for `fp64`
; CHECK: --mtriple=amdil --mattr=+debgu
; HAS: error: amdil has no feature `debgu`

define i64 @f(i64 %a, i64 %b) {
  %quotient = sdiv i64 %a, %b
  %real = sitofp i64 %quotient to double
  %more = fmul double %real, 1.5
  %r = fptosi double %more to i64
  ret i64 %r
}

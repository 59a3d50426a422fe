; Where the device does not fuse, the sum is still rounded only once: 4097² - 16785408 is 1, though no float is 4097².
; CHECK: --mtriple=amdil --mcpu=cypress
; HAS: fma r
; CHECK: --mtriple=amdil --mcpu=barts
; LACKS: fma r
; CHECK: run --mtriple=amdil --mcpu=barts --entry=f --args=4097,4097,-16785408 --check-passes
; HAS: 1.0
; CHECK: run --mtriple=amdil --mcpu=rv710 --entry=f --args=3e38,2,-3.25e38 --check-passes
; HAS: 2.75

define float @f(float %a, float %b, float %c) {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

; Contraction changes the last bit. The step that does it is compared with a tolerance, and says so.
; CHECK: run --mtriple=nvptx64 --entry=f --args=0.1,10,-0.9 --check-passes
; HAS: `instruction-select` rounds floats differently, within a tolerance of 0.0001
; CHECK: run --mtriple=nvptx64 --entry=f --args=0.1,10,-0.9 --check-passes --disable-rule=contract-fma
; LACKS: tolerance
; An oversized shift is poison, so the difference that it makes is put down to the program.
; CHECK: run --mtriple=nvptx64 --entry=shift --args=1,40 --check-passes
; HAS: error: `instruction-select` changed the result
; HAS: warning: this result is poison

define double @f(double %a, double %b, double %c) {
  %product = fmul contract double %a, %b
  %sum = fadd contract double %product, %c
  ret double %sum
}

define i32 @shift(i32 %value, i32 %count) {
  %shifted = shl i32 %value, %count
  ret i32 %shifted
}

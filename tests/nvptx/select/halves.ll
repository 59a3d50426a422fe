; CHECK: --mtriple=nvptx64 --mcpu=sm_52
; LACKS: add.rn.f16
; TOOL: ptxas -arch=sm_52 -c %s -o %t
; CHECK: --mtriple=nvptx64 --mcpu=sm_75
; HAS: add.rn.f16
; TOOL: ptxas -arch=sm_75 -c %s -o %t
; CHECK: --mtriple=nvptx64 --mcpu=sm_90
; HAS: min.NaN.f16
; HAS: cvt.rn.bf16.f32
; TOOL: ptxas -arch=sm_90 -c %s -o %t
define bfloat @mix(<2 x half> %pair, i64 %n, double %d) {
  %sum = fadd <2 x half> %pair, <half 1.0, half 2.0>
  %least = call half @llvm.vector.reduce.fminimum.v2f16(<2 x half> %sum)
  %count = sitofp i64 %n to half
  %ratio = fdiv half %least, %count
  %whole = call half @llvm.floor.f16(half %ratio)
  %wide = fpext half %whole to float
  %brain = fptrunc float %wide to bfloat
  %other = fptrunc double %d to bfloat
  %product = fmul bfloat %brain, %other
  ret bfloat %product
}

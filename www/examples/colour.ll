; Four neighbouring floats, read from a
; buffer that nobody writes.

define ptx_kernel void @brightness(ptr noalias readonly %pixel, ptr noalias %out) {
entry:
  %g.p = getelementptr inbounds float, ptr %pixel, i64 1
  %b.p = getelementptr inbounds float, ptr %pixel, i64 2
  %a.p = getelementptr inbounds float, ptr %pixel, i64 3
  %r = load float, ptr %pixel, align 16
  %g = load float, ptr %g.p, align 4
  %b = load float, ptr %b.p, align 8
  %a = load float, ptr %a.p, align 4
  %rg = fadd float %r, %g
  %rgb = fadd float %rg, %b
  %lit = fmul float %rgb, %a
  store float %lit, ptr %out
  ret void
}

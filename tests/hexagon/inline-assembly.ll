; Operands get registers that no clobber or other operand has.
; CHECK: --mtriple=hexagon -o -
; HAS: r3:2 = combine(r1,#5); r0 = r3; r4 = memw(r5)
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

define i64 @f(i32 %x, ptr %p) {
  %both = call { i64, i32 } asm "$0 = combine($2,#$3); r0 = ${0:H}; $1 = memw($4)", "=&r,=r,{r1},i,*m,~{r0}"(i32 %x, i32 5, ptr elementtype(i32) %p)
  %r = extractvalue { i64, i32 } %both, 0
  ret i64 %r
}

; A dense switch jumps through a table.
; CHECK: --mtriple=hexagon -o -
; HAS: <<#2+##.LJTI0_
; HAS: jumpr r28
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t
; CHECK: run --mtriple=hexagon --entry=f --args=3,10 --check-passes
; HAS: "value":80}

define i32 @f(i32 %op, i32 %x) {
  switch i32 %op, label %other [
    i32 0, label %add
    i32 1, label %sub
    i32 2, label %mul
    i32 3, label %shl
    i32 4, label %xor
    i32 5, label %or
  ]
add:
  %r.add = add i32 %x, 3
  ret i32 %r.add
sub:
  %r.sub = sub i32 %x, 3
  ret i32 %r.sub
mul:
  %r.mul = mul i32 %x, 3
  ret i32 %r.mul
shl:
  %r.shl = shl i32 %x, 3
  ret i32 %r.shl
xor:
  %r.xor = xor i32 %x, 3
  ret i32 %r.xor
or:
  %r.or = or i32 %x, 3
  ret i32 %r.or
other:
  ret i32 0
}

; The inner two of three loops get the two counters.
; CHECK: --mtriple=hexagon --explain=hwloops
; HAS: runs 5 times and `loop0` counts them
; HAS: runs 4 times and `loop1` counts them
; HAS: the loops inside it have both counters
; CHECK: --mtriple=hexagon -o -
; HAS: :endloop1
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t
; CHECK: run --mtriple=hexagon --entry=f --args=[0] --check-passes
; HAS: [60]

define void @f(ptr %p) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i1, %outer.end]
  br label %middle
middle:
  %j = phi i32 [0, %outer], [%j1, %middle.end]
  br label %inner
inner:
  %k = phi i32 [5, %middle], [%k1, %inner]
  %old = load volatile i32, ptr %p
  %new = add i32 %old, 1
  store volatile i32 %new, ptr %p
  %k1 = add i32 %k, -1
  %kc = icmp ne i32 %k1, 0
  br i1 %kc, label %inner, label %middle.end
middle.end:
  %j1 = add i32 %j, 2
  %jc = icmp ult i32 %j1, 7
  br i1 %jc, label %middle, label %outer.end
outer.end:
  %i1 = add i32 %i, 1
  %ic = icmp eq i32 %i1, 3
  br i1 %ic, label %done, label %outer
done:
  ret void
}

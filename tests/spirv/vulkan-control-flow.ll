; CHECK: --mtriple=spirv
; HAS: OpLoopMerge
; HAS: OpSelectionMerge
; LACKS: OpSwitch
; TOOL: spirv-as --target-env vulkan1.2 %s -o %t
; TOOL: spirv-val --target-env vulkan1.2 %t
; CHECK: --mtriple=spirv -O0
; TOOL: spirv-as --target-env vulkan1.2 %s -o %t
; TOOL: spirv-val --target-env vulkan1.2 %t
; CHECK: run --mtriple=spirv --check-passes --entry=nested --args=7
; HAS: "value":106}
; CHECK: run --mtriple=spirv --check-passes --entry=nested --args=100
; HAS: "value":-1}
; CHECK: run --mtriple=spirv --check-passes --entry=cases --args=1
; HAS: "value":30}
; CHECK: run --mtriple=spirv --check-passes --entry=irreducible --args=3
; HAS: "value":13}

@sink = internal addrspace(10) global i32 0

; A continue, a break out of two loops, and a return from the inner one.
define i32 @nested(i32 %n) {
entry:
  br label %outer
outer:
  %i = phi i32 [0, %entry], [%i.next, %outer.latch]
  br label %inner
inner:
  %j = phi i32 [0, %outer], [%j.next, %inner.latch]
  %j.next = add i32 %j, 1
  %sum = add i32 %i, %j
  %skip = icmp eq i32 %j, 1
  br i1 %skip, label %inner.latch, label %test
test:
  %found = icmp eq i32 %sum, %n
  br i1 %found, label %hit, label %limit
limit:
  %too.far = icmp sgt i32 %sum, 20
  br i1 %too.far, label %give.up, label %inner.latch
inner.latch:
  %more = icmp slt i32 %j.next, 7
  br i1 %more, label %inner, label %outer.latch
outer.latch:
  %i.next = add i32 %i, 1
  br label %outer
hit:
  %hundreds = mul i32 %i, 100
  %r = add i32 %hundreds, %j
  ret i32 %r
give.up:
  ret i32 -1
}

define i32 @cases(i32 %x) {
entry:
  switch i32 %x, label %done [i32 1, label %one
                              i32 2, label %two
                              i32 9, label %early]
one:
  br label %two
two:
  %base = phi i32 [10, %one], [0, %entry]
  %plus = add i32 %base, 20
  br label %done
early:
  ret i32 90
done:
  %r = phi i32 [0, %entry], [%plus, %two]
  ret i32 %r
}

define i32 @irreducible(i32 %x) {
entry:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %double, label %step
double:
  %a = phi i32 [%x, %entry], [%stepped, %step]
  %doubled = shl i32 %a, 1
  br label %step
step:
  %b = phi i32 [%x, %entry], [%doubled, %double]
  %stepped = add i32 %b, 7
  %small = icmp slt i32 %stepped, 10
  br i1 %small, label %double, label %done
done:
  ret i32 %stepped
}

; An element is chosen inside the loop and written after it.
define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" {
entry:
  %table = alloca [8 x i32]
  %id = call i32 @llvm.spv.thread.id.i32(i32 0)
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %latch]
  %slot = getelementptr [8 x i32], ptr %table, i32 0, i32 %i
  %found = icmp eq i32 %i, %id
  br i1 %found, label %write, label %latch
latch:
  %a = call i32 @nested(i32 %i)
  %b = call i32 @cases(i32 %a)
  %c = call i32 @irreducible(i32 %b)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 8
  br i1 %more, label %loop, label %forever
write:
  store volatile i32 %id, ptr %slot
  ret void
forever:
  store volatile i32 %c, ptr addrspace(10) @sink
  br label %forever
}

declare i32 @llvm.spv.thread.id.i32(i32)

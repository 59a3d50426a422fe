; An array passed by value: the callee
; may change its copy, but not ours.

target triple = "spir-unknown-unknown"

define spir_func i32 @bump(ptr byval([2 x i32]) %pair, i32 %i) noinline {
entry:
  %cell = getelementptr i32, ptr %pair, i32 %i
  store i32 1, ptr %cell
  %first = load i32, ptr %pair
  ret i32 %first
}

define spir_kernel void @keep(ptr addrspace(1) %out, i32 %n) {
entry:
  %pair = alloca [2 x i32]
  store i32 %n, ptr %pair
  %i = and i32 %n, 1
  %theirs = call spir_func i32 @bump(ptr byval([2 x i32]) %pair, i32 %i)
  %ours = load i32, ptr %pair
  %sum = add i32 %theirs, %ours
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; A helper that takes a pointer to any
; memory. It is called with two kinds.

@tile = internal addrspace(3) global i32 undef

define internal void @put(ptr %p, i32 %x) noinline {
entry:
  store i32 %x, ptr %p
  ret void
}

define ptx_kernel void @relay(ptr %out, i32 %x) {
entry:
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  call void @put(ptr %shared, i32 %x)
  %y = load i32, ptr %shared
  %twice = add i32 %y, %y
  call void @put(ptr %out, i32 %twice)
  ret void
}

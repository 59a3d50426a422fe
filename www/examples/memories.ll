; A pointer that may lead into either of
; two memories. AMD IL has no instruction
; that could serve both.

@tile = internal addrspace(3) global i32 undef

define ptx_kernel void @either(ptr %out, i32 %n) {
entry:
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  %small = icmp slt i32 %n, 4
  %p = select i1 %small, ptr %shared, ptr %out
  store i32 %n, ptr %p
  ret void
}

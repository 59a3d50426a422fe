; CHECK: --mtriple=spirv
; HAS: error
; HAS: cannot choose between pointers

@a = internal addrspace(10) global i32 1
@b = internal addrspace(10) global i32 2

define i32 @f(i1 %c) {
  %p = select i1 %c, ptr addrspace(10) @a, ptr addrspace(10) @b
  %x = load volatile i32, ptr addrspace(10) %p
  ret i32 %x
}

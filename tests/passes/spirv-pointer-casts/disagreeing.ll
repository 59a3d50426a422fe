; RUN: --mtriple=spirv64 --explain=spirv-pointer-casts
; HAS: cast-pointer
; HAS: enter-member
; HAS: inherit-pointee
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@pair = addrspace(1) global { i32, double } zeroinitializer

define i32 @punned(ptr addrspace(1) %p) {
  store float 1.0, ptr addrspace(1) %p
  %x = load volatile i32, ptr addrspace(1) %p
  %y = load volatile i32, ptr addrspace(1) %p
  ret i32 %y
}

define i32 @first_field() {
  %x = load i32, ptr addrspace(1) @pair
  ret i32 %x
}

define double @either(i1 %c, ptr addrspace(1) %p) {
  %q = select i1 %c, ptr addrspace(1) %p, ptr addrspace(1) null
  %x = load double, ptr addrspace(1) %q
  ret double %x
}

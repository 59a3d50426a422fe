; RUN: --mtriple=spirv64 --explain=spirv-module-layout
; HAS: order-variables
; HAS: order-blocks
; HAS: variables-first
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@list = addrspace(1) global ptr addrspace(1) @node
@node = addrspace(1) global i32 7

define i32 @f(i32 %x) {
entry:
  %y = add i32 %x, 1
  %slot = alloca i32
  br label %first
second:
  ret i32 %z
first:
  store volatile i32 %y, ptr %slot
  %z = mul i32 %y, %y
  br label %second
}

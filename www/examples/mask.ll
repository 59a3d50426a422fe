; The mean of two bytes whose sum wraps
; around. AMD's chips keep a byte in a
; 32-bit lane.

define spir_kernel void @halve(ptr addrspace(1) %data, i32 %extra) {
entry:
  %word = load i32, ptr addrspace(1) %data
  %a = trunc i32 %word to i8
  %b = trunc i32 %extra to i8
  %sum = add i8 %a, %b
  %half = lshr i8 %sum, 1
  %result = zext i8 %half to i32
  store i32 %result, ptr addrspace(1) %data
  ret void
}

; OpenCL has no function pointers, but
; the compiler knows every function that
; this one could be.

define i32 @apply(i32 %x, i32 %y) {
entry:
  %larger = icmp sgt i32 %x, %y
  %f = select i1 %larger, ptr @halve, ptr @double
  %result = call i32 %f(i32 %x)
  ret i32 %result
}

define internal i32 @halve(i32 %x) {
  %half = ashr i32 %x, 1
  ret i32 %half
}

define internal i32 @double(i32 %x) {
  %twice = shl i32 %x, 1
  ret i32 %twice
}

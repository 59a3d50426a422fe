; Four things that the IR has and the
; chip does not: a 128-bit division, an
; atomic nand, variadic arguments, and
; an address that is a constant
; expression.

@counters = addrspace(1) global [4 x i32] zeroinitializer

define i32 @lacking(i64 %a, i64 %b) {
entry:
  %wide.a = zext i64 %a to i128
  %wide.b = zext i64 %b to i128
  %scaled = shl i128 %wide.a, 64
  %ratio = udiv i128 %scaled, %wide.b
  %high = lshr i128 %ratio, 64
  %mask = trunc i128 %high to i32
  %old = atomicrmw nand ptr addrspace(1) getelementptr (i32, ptr addrspace(1) @counters, i64 2), i32 %mask monotonic
  %result = call i32 (i32, ...) @plus_first(i32 %old, i32 %mask)
  ret i32 %result
}

define i32 @plus_first(i32 %start, ...) {
entry:
  %list = alloca ptr
  call void @llvm.va_start.p0(ptr %list)
  %first = va_arg ptr %list, i32
  call void @llvm.va_end.p0(ptr %list)
  %sum = add i32 %start, %first
  ret i32 %sum
}

declare void @llvm.va_start.p0(ptr)
declare void @llvm.va_end.p0(ptr)

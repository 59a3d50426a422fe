; CHECK: --mtriple=spirv64
; LACKS: OpTypeInt 24
; LACKS: OpTypeInt 128
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32 -O0
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=odd --args=5
; HAS: "value":"12"}
; CHECK: run --mtriple=spirv32 -O0 --check-passes --entry=odd --args=-8
; HAS: "value":"16777215"}

%mixed = type { i24, { i32, float }, i128, [0 x i8] }

define internal %mixed @make(i24 %small, { i32, float } %plain, <5 x i16> %lanes) noinline {
  %a = insertvalue %mixed zeroinitializer, i24 %small, 0
  %b = insertvalue %mixed %a, { i32, float } %plain, 1
  %lane = extractelement <5 x i16> %lanes, i32 4
  %wide = zext i16 %lane to i128
  %high = shl i128 %wide, 100
  %c = insertvalue %mixed %b, i128 %high, 2
  ret %mixed %c
}

define i64 @odd(i32 %x) {
  %slot = alloca %mixed
  %small = trunc i32 %x to i24
  %plain = insertvalue { i32, float } { i32 0, float 1.0 }, i32 2, 0
  %made = call %mixed @make(i24 %small, { i32, float } %plain, <5 x i16> <i16 1, i16 2, i16 3, i16 4, i16 5>)
  store volatile %mixed %made, ptr %slot
  %back = load volatile %mixed, ptr %slot
  %first = extractvalue %mixed %back, 0
  %inner = extractvalue %mixed %back, 1
  %two = extractvalue { i32, float } %inner, 0
  %high = extractvalue %mixed %back, 2
  %five = lshr i128 %high, 100
  %a = zext i24 %first to i64
  %b = zext i32 %two to i64
  %c = trunc i128 %five to i64
  %ab = add i64 %a, %b
  %r = add i64 %ab, %c
  ret i64 %r
}

define <2 x i32> @pointers(<2 x ptr addrspace(1)> %p, i128 %i) {
  %q = getelementptr i32, <2 x ptr addrspace(1)> %p, <2 x i32> <i32 1, i32 2>
  %first = extractelement <2 x ptr addrspace(1)> %q, i32 0
  %far = getelementptr i32, ptr addrspace(1) %first, i128 %i
  %address = ptrtoint ptr addrspace(1) %far to i24
  %again = inttoptr i24 %address to ptr addrspace(1)
  %r = load <2 x i32>, ptr addrspace(1) %again
  ret <2 x i32> %r
}

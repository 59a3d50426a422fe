; RUN: --mtriple=spirv64 --explain=spirv-pointee-types
; HAS: used as a pointer to float
; HAS: getelementptr float, ptr addrspace(1) %p, i64 %i
; HAS: i32 2, i32 1
; HAS: [64 x i32], ptr addrspace(3) @tile, i32 0
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

%Record = type { i8, i64, [2 x float] }

@tile = addrspace(3) global [64 x i32] undef

define float @scaled(ptr addrspace(1) %p, i64 %i) {
  %offset = shl i64 %i, 2
  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %offset
  %x = load float, ptr addrspace(1) %q
  ret float %x
}

define float @member(ptr byval(%Record) %record) {
  %q = getelementptr inbounds i8, ptr %record, i64 20
  %x = load float, ptr %q
  ret float %x
}

define i32 @element(i64 %i) {
  %q = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %i
  %x = load i32, ptr addrspace(3) %q
  ret i32 %x
}

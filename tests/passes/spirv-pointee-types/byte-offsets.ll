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

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-pointee-types
; ; *** spirv-pointee-types on the globals ***
;  %Record = type { i8, i64, [2 x float] }
;  @tile = addrspace(3) global [64 x i32] undef
; +!0 = !{float poison, null}
; ; *** spirv-pointee-types on @scaled ***
; -define float @scaled(ptr addrspace(1) %p, i64 %i) {
; +define float @scaled(ptr addrspace(1) %p, i64 %i) !spirv.pointees !0 {
;  0:
; -  %offset = shl i64 %i, 2
; -  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %offset
; +  %q = getelementptr float, ptr addrspace(1) %p, i64 %i
;    %x = load float, ptr addrspace(1) %q, align 4
;    ret float %x
; applied parameter-pointee: %p is used as a pointer to float
; applied typed-address: the address is computed through the float at its base
; ; *** spirv-pointee-types on @member ***
;  define float @member(ptr byval(%Record) %record) {
;  0:
; -  %q = getelementptr inbounds i8, ptr %record, i64 20
; +  %q = getelementptr inbounds %Record, ptr %record, i64 0, i32 2, i32 1
;    %x = load float, ptr %q, align 4
;    ret float %x
; applied typed-address: the address is computed through the %Record at its base
; ; *** spirv-pointee-types on @element ***
;  define i32 @element(i64 %i) {
;  0:
; -  %q = getelementptr inbounds i32, ptr addrspace(3) @tile, i64 %i
; +  %q = getelementptr inbounds [64 x i32], ptr addrspace(3) @tile, i32 0, i64 %i
;    %x = load i32, ptr addrspace(3) %q, align 4
;    ret i32 %x
; applied typed-address: the address is computed through the [64 x i32] at its base

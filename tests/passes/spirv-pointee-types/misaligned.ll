; RUN: --mtriple=spirv64 --explain=spirv-pointee-types
; HAS: does not follow the float
; LACKS: applied typed-address
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define float @any_byte(ptr addrspace(1) %p, i64 %i) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
  %x = load float, ptr addrspace(1) %q, align 1
  ret float %x
}

define float @between(ptr addrspace(1) %p) {
  %q = getelementptr i8, ptr addrspace(1) %p, i64 6
  %x = load float, ptr addrspace(1) %q, align 1
  ret float %x
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-pointee-types
; ; *** spirv-pointee-types on the globals ***
;  target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
;  target triple = "spirv64-unknown-unknown"
; +!0 = !{float poison, null}
; +!1 = !{float poison}
; ; *** spirv-pointee-types on @any_byte ***
; -define float @any_byte(ptr addrspace(1) %p, i64 %i) {
; +define float @any_byte(ptr addrspace(1) %p, i64 %i) !spirv.pointees !0 {
;  0:
;    %q = getelementptr i8, ptr addrspace(1) %p, i64 %i
; applied parameter-pointee: %p is used as a pointer to float
; declined typed-address: the offset does not follow the float that the base points at
; ; *** spirv-pointee-types on @between ***
; -define float @between(ptr addrspace(1) %p) {
; +define float @between(ptr addrspace(1) %p) !spirv.pointees !1 {
;  0:
;    %q = getelementptr i8, ptr addrspace(1) %p, i64 6
; applied parameter-pointee: %p is used as a pointer to float
; declined typed-address: the offset does not follow the float that the base points at

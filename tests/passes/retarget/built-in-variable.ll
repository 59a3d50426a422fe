; SPIR-V keeps the work-item queries in variables.
; RUN: --mtriple=nvptx64 --run-pass=retarget --explain=retarget
; HAS: @stairwell.global.id.i64(i32 1)

target triple = "spir64-unknown-unknown"

@__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32

define spir_func i64 @row() {
  %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8), align 8
  ret i64 %y
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=retarget --explain=retarget
; ; *** retarget on the globals ***
; -target triple = "spir64-unknown-unknown"
; +target datalayout = "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
; +target triple = "nvptx64-nvidia-cuda"
;  @__spirv_BuiltInGlobalInvocationId = external addrspace(1) constant <3 x i64>, align 32
; applied set-target: the triple becomes nvptx64-nvidia-cuda
; applied renumber-spaces: address space 2 becomes 4, the target's constant memory
; applied renumber-spaces: address space 4 becomes 0, the target's generic memory
; applied set-target: the data layout becomes the target's
; ; *** retarget on @row ***
; -define spir_func i64 @row() {
; +define i64 @row() {
;  0:
; -  %y = load i64, ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @__spirv_BuiltInGlobalInvocationId, i64 8), align 8
; +  %y = call i64 @stairwell.global.id.i64(i32 1)
;    ret i64 %y
;  }
; applied built-in: @__spirv_BuiltInGlobalInvocationId is written with operations that all targets share

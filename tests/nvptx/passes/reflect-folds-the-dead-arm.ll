; RUN: --mtriple=nvptx64 --mcpu=sm_75 --run-pass=nvvm-reflect --explain=nvvm-reflect
; HAS: `__CUDA_ARCH` is 750
; CHECK: --mtriple=nvptx64 --mcpu=sm_75 -O0
; LACKS: redux
; CHECK: --mtriple=nvptx64 --mcpu=sm_80 -O0
; HAS: redux.sync.add.s32
@arch = private addrspace(1) constant [12 x i8] c"__CUDA_ARCH\00"
declare i32 @__nvvm_reflect(ptr)

define i32 @sum(i32 %x) {
  %arch = call i32 @__nvvm_reflect(ptr addrspacecast (ptr addrspace(1) @arch to ptr))
  %new = icmp uge i32 %arch, 800
  br i1 %new, label %ampere, label %older
ampere:
  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
  ret i32 %sum
older:
  ret i32 %x
}

; ---- expected ----
; $ --mtriple=nvptx64 --mcpu=sm_75 --run-pass=nvvm-reflect --explain=nvvm-reflect
; ; *** nvvm-reflect on @sum ***
;  define i32 @sum(i32 %x) {
;  0:
; -  %arch = call i32 @__nvvm_reflect(ptr addrspacecast (ptr addrspace(1) @arch to ptr))
; -  %new = icmp uge i32 %arch, 800
; -  br i1 %new, label %ampere, label %older
; +  br label %older
; -ampere:
; -  %sum = call i32 @llvm.nvvm.redux.sync.add(i32 %x, i32 -1)
; -  ret i32 %sum
;  older:
;    ret i32 %x
; applied reflect: `__CUDA_ARCH` is 750 in this compile, so what depends on it is settled now.

; RUN: --mtriple=spirv64 --explain=expand-indirect-calls
; HAS: 2 of the numbered functions
; CHECK: --mtriple=spirv64
; HAS: OpSwitch
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=apply --args=0,5
; HAS: "value":10}
; CHECK: run --mtriple=spirv64 -O0 --check-passes --entry=apply --args=1,5
; HAS: "value":-5}

target triple = "x86_64-unknown-linux-gnu"

@table = internal constant [3 x ptr] [ptr @twice, ptr @negate, ptr @other_type]

define internal i32 @twice(i32 %x) {
  %r = shl i32 %x, 1
  ret i32 %r
}

define internal i32 @negate(i32 %x) {
  %r = sub i32 0, %x
  ret i32 %r
}

define internal void @other_type() {
  ret void
}

define i32 @apply(i32 %i, i32 %x) {
  %slot = getelementptr [3 x ptr], ptr @table, i32 0, i32 %i
  %f = load ptr, ptr %slot
  %r = call i32 %f(i32 %x)
  ret i32 %r
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=expand-indirect-calls
; ; *** expand-indirect-calls on the globals ***
;  target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
;  target triple = "spirv64-unknown-unknown"
; -@table = internal addrspace(1) constant [3 x ptr addrspace(4)] [ptr addrspace(4) addrspacecast (ptr @twice to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr @negate to ptr addrspace(4)), ptr addrspace(4) addrspacecast (ptr @other_type to ptr addrspace(4))]
; +@table = internal addrspace(1) constant [3 x ptr addrspace(4)] [ptr addrspace(4) inttoptr (i64 2 to ptr addrspace(4)), ptr addrspace(4) inttoptr (i64 4 to ptr addrspace(4)), ptr addrspace(4) inttoptr (i64 6 to ptr addrspace(4))]
; ; *** expand-indirect-calls on @twice ***
; applied number-function: 2 stands for the address of @twice
; ; *** expand-indirect-calls on @negate ***
; applied number-function: 4 stands for the address of @negate
; ; *** expand-indirect-calls on @other_type ***
; applied number-function: 6 stands for the address of @other_type
; ; *** expand-indirect-calls on @apply ***
;    %slot = getelementptr [3 x ptr addrspace(4)], ptr addrspace(4) addrspacecast (ptr addrspace(1) @table to ptr addrspace(4)), i32 0, i32 %i
;    %f = load ptr addrspace(4), ptr addrspace(4) %slot, align 8
; -  %r = call addrspace(4) i32 %f(i32 %x)
; +  %t.5 = ptrtoint ptr addrspace(4) %f to i32
; +  switch i32 %t.5, label %b.2 [ i32 4, label %b.3 ]
; +b.2:
; +  %t.6 = call i32 @twice(i32 %x)
; +  br label %b.1
; +b.3:
; +  %t.7 = call i32 @negate(i32 %x)
; +  br label %b.1
; +b.1:
; +  %r = phi i32 [ %t.6, %b.2 ], [ %t.7, %b.3 ]
;    ret i32 %r
;  }
; applied dispatch-call: 2 of the numbered functions have the call's type
; warning: the target has no function pointers, so this call can reach only functions that this module names
;   --> table.ll:33:3
;    |
; 33 |   %r = call i32 %f(i32 %x)
;    |   ^^^^^^^^^^^^^^^^^^^^^^^^

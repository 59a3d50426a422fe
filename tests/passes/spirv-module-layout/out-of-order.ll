; RUN: --mtriple=spirv64 --explain=spirv-module-layout
; HAS: order-blocks
; HAS: variables-first
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

define i32 @f(i32 %x) {
entry:
  %y = add i32 %x, 1
  %slot = alloca i32
  br label %first
second:
  ret i32 %z
first:
  store volatile i32 %y, ptr %slot
  %z = mul i32 %y, %y
  br label %second
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-module-layout
; ; *** spirv-module-layout on @f ***
;  bb.0.entry:
;    %0:i32 = OpFunctionParameter
; >  %2:ptr = OpVariable %stack.0
;    %1:i32 = OpIAdd %0, i32 1
; <  %2:ptr = OpVariable %stack.0
;    OpBranch %bb.2
; <bb.1.second:
; <  OpReturnValue %3
;  bb.2.first:
;    volatile OpStore %2, %1 :: (i32, align 4)
;    %3:i32 = OpIMul %1, %1
;    OpBranch %bb.1
; >bb.1.second:
; >  OpReturnValue %3
;  }
; applied order-blocks: %bb.1 stood before a block that dominates it
; applied variables-first: A function's variables must be its first instructions, one for each object.

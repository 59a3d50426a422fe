; RUN: --mtriple=spirv --explain=spirv-pointer-casts
; HAS: cast-value
; CHECK: --mtriple=spirv
; TOOL: spirv-as --target-env spv1.5 %s -o %t
; TOOL: spirv-val %t

define i32 @bits(ptr %p) {
  store float 1.0, ptr %p
  %x = load volatile i32, ptr %p
  ret i32 %x
}

; ---- expected ----
; $ --mtriple=spirv --explain=spirv-pointer-casts
; ; *** spirv-pointer-casts on @bits ***
;    %0:ptr = OpFunctionParameter
;    OpStore %0, float 1.000000e+00 :: (float, align 4)
; -  %1:i32 = volatile OpLoad %0 :: (i32, align 4)
; +  %2:float = volatile OpLoad %0 :: (float, align 4)
; +  %1:i32 = OpBitcast %2
;    OpReturnValue %1
;  }
; applied cast-value: A shader cannot cast a pointer, so it accesses the member there and casts the value.

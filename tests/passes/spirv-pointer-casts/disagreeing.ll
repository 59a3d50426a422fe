; RUN: --mtriple=spirv64 --explain=spirv-pointer-casts
; HAS: cast-pointer
; HAS: enter-member
; HAS: inherit-pointee
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@pair = addrspace(1) global { i32, double } zeroinitializer

define i32 @punned(ptr addrspace(1) %p) {
  store float 1.0, ptr addrspace(1) %p
  %x = load volatile i32, ptr addrspace(1) %p
  %y = load volatile i32, ptr addrspace(1) %p
  ret i32 %y
}

define i32 @first_field() {
  %x = load i32, ptr addrspace(1) @pair
  ret i32 %x
}

define double @either(i1 %c, ptr addrspace(1) %p) {
  %q = select i1 %c, ptr addrspace(1) %p, ptr addrspace(1) null
  %x = load double, ptr addrspace(1) %q
  ret double %x
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-pointer-casts
; ; *** spirv-pointer-casts on @punned ***
;  bb.0.0:
;    %0:ptr addrspace(1) = OpFunctionParameter
; +  %3:ptr addrspace(1) = OpBitcast %0 :: (i32)
;    OpStore %0, float 1.000000e+00 :: (float, addrspace(1), align 4)
; -  %1:i32 = volatile OpLoad %0 :: (i32, addrspace(1), align 4)
; +  %1:i32 = volatile OpLoad %3 :: (i32, addrspace(1), align 4)
; -  %2:i32 = volatile OpLoad %0 :: (i32, addrspace(1), align 4)
; +  %2:i32 = volatile OpLoad %3 :: (i32, addrspace(1), align 4)
;    OpReturnValue %2
;  }
; applied cast-pointer: A pointer to float is used as one to i32. No member of the needed type lies there, so the pointer is cast.
; applied cast-pointer: A pointer to float is used as one to i32. No member of the needed type lies there, so the pointer is cast.
; ; *** spirv-pointer-casts on @first_field ***
;  bb.0.0:
;    OpFunctionParameter
; +  %1:ptr addrspace(1) = OpInBoundsAccessChain ptr addrspace(1) @pair, i32 0 :: ({ i32, double })
; -  %0:i32 = OpLoad ptr addrspace(1) @pair :: (i32, addrspace(1), align 4)
; +  %0:i32 = OpLoad %1 :: (i32, addrspace(1), align 4)
;    OpReturnValue %0
;  }
; applied enter-member: A pointer to { i32, double } is used as one to i32. A member of the needed type lies there, so an access chain leads to it.
; ; *** spirv-pointer-casts on @either ***
;  bb.0.0:
;    %0:i1, %1:ptr addrspace(1) = OpFunctionParameter
; -  %2:ptr addrspace(1) = OpSelect %0, %1, ptr addrspace(1) null
; +  %2:ptr addrspace(1) = OpSelect %0, %1, ptr addrspace(1) null :: (double)
;    %3:double = OpLoad %2 :: (double, addrspace(1), align 8)
;    OpReturnValue %3
; applied inherit-pointee: The result points at what its first operand does.

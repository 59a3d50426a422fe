; RUN: --mtriple=nvptx64 --explain=combiner
; HAS: applied redundant-mask
; HAS: G_SEXTLOAD
; HAS: applied invert-compare
; LACKS: on @needed
; LACKS: on @unoptimized
define i32 @idle(i32 %x) {
  %top = lshr i32 %x, 24
  %byte = and i32 %top, 255
  ret i32 %byte
}

define i32 @needed(i32 %x) {
  %top = lshr i32 %x, 23
  %byte = and i32 %top, 255
  ret i32 %byte
}

define i32 @extends(ptr %p) {
  %byte = load i8, ptr %p
  %word = sext i8 %byte to i32
  ret i32 %word
}

define i1 @not_less(float %a, float %b) {
  %less = fcmp olt float %a, %b
  %not = xor i1 %less, true
  ret i1 %not
}

define i32 @unoptimized(i32 %x) noinline optnone {
  %y = mul i32 %x, 8
  ret i32 %y
}

; ---- expected ----
; $ --mtriple=nvptx64 --explain=combiner
; ; *** combiner on @idle ***
;    %0:i32 = G_ARGUMENTS
;    %1:i32 = G_LSHR %0, i32 24
; -  %2:i32 = G_AND %1, i32 255
; -  G_RET %2
; +  G_RET %1
;  }
; applied redundant-mask: Only the bits 0xff of %1 can be set, and the mask keeps them all.
; ; *** combiner on @extends ***
;  bb.0.0:
;    %0:i64 = G_ARGUMENTS
; -  %1:i8 = G_LOAD %0 :: (i8, align 1)
; +  %2:i32 = G_SEXTLOAD %0 :: (i8, align 1)
; -  %2:i32 = G_SEXT %1
;    G_RET %2
;  }
; applied extending-load: The load can extend what it reads by itself.
; ; *** combiner on @not_less ***
;  bb.0.0:
;    %0:float, %1:float = G_ARGUMENTS
; -  %2:i1 = G_FCMP floatpred(olt), %0, %1
; +  %2:i1 = G_FCMP floatpred(uge), %0, %1
; -  %3:i1 = G_XOR %2, i1 true
; -  G_RET %3
; +  G_RET %2
;  }
; applied invert-compare: The opposite comparison needs no negation.

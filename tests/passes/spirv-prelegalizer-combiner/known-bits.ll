; RUN: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: redundant-mask
; HAS: redundant-extend
; CHECK: --mtriple=spirv64
; LACKS: OpBitwiseAnd
; LACKS: OpUConvert

define i32 @mask(i32 %x) {
  %top = lshr i32 %x, 24
  %byte = and i32 %top, 255
  ret i32 %byte
}

define i32 @extend(i32 %x) {
  %top = lshr i32 %x, 24
  %byte = trunc i32 %top to i8
  %word = zext i8 %byte to i32
  ret i32 %word
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @mask ***
;    %0:i32 = G_ARGUMENTS
;    %1:i32 = G_LSHR %0, i32 24
; -  %2:i32 = G_AND %1, i32 255
; -  G_RET %2
; +  G_RET %1
;  }
; applied redundant-mask: Only the bits 0xff of %1 can be set, and the mask keeps them all.
; ; *** spirv-prelegalizer-combiner on @extend ***
;    %0:i32 = G_ARGUMENTS
;    %1:i32 = G_LSHR %0, i32 24
; -  %2:i8 = G_TRUNC %1
; -  %3:i32 = G_ZEXT %2
; -  G_RET %3
; +  G_RET %1
;  }
; applied redundant-extend: The bits that the extension would fill are known to be right already.

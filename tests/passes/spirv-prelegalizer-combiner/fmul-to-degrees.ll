; RUN: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: G_FDEGREES %0
; CHECK: --mtriple=spirv64
; HAS: degrees
; LACKS: OpFMul
; CHECK: --mtriple=spirv-unknown-vulkan --explain=spirv-prelegalizer-combiner
; HAS: no degrees for `double`

define float @scalar(float %x) {
  %d = fmul float %x, 0x404CA5DC20000000
  ret float %d
}

define <2 x double> @splat_first(<2 x double> %x) {
  %d = fmul <2 x double> splat (double 0x404CA5DC1A63C1F8), %x
  ret <2 x double> %d
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @scalar ***
;  bb.0.0:
;    %0:float = G_ARGUMENTS
; -  %1:float = G_FMUL %0, float 0x404CA5DC20000000
; +  %1:float = G_FDEGREES %0
;    G_RET %1
;  }
; applied fmul-to-degrees: %0 is multiplied by 180/π
; ; *** spirv-prelegalizer-combiner on @splat_first ***
;  bb.0.0:
;    %0:<2 x double> = G_ARGUMENTS
; -  %1:<2 x double> = G_FMUL <2 x double> splat (double 0x404CA5DC1A63C1F8), %0
; +  %1:<2 x double> = G_FDEGREES %0
;    G_RET %1
;  }
; applied fmul-to-degrees: %0 is multiplied by 180/π

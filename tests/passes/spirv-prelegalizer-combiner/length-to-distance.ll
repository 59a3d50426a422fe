; RUN: --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; HAS: G_FDISTANCE %0, %1
; CHECK: --mtriple=spirv64
; HAS: distance
; LACKS: OpFSub
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: Distance
; LACKS: OpFSub
; CHECK: --mtriple=spirv64 -O0
; LACKS: distance
; CHECK: --mtriple=spirv64 --disable-rule=length-to-distance
; LACKS: distance

define float @opencl(<4 x float> %a, <4 x float> %b) {
  %d = fsub <4 x float> %a, %b
  %l = call float @_Z6lengthDv4_f(<4 x float> %d)
  ret float %l
}

define half @hlsl(<3 x half> %a, <3 x half> %b) {
  %d = fsub <3 x half> %a, %b
  %l = call half @llvm.spv.length.v3f16(<3 x half> %d)
  ret half %l
}

declare float @_Z6lengthDv4_f(<4 x float>)
declare half @llvm.spv.length.v3f16(<3 x half>)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @opencl ***
;  bb.0.0:
;    %0:<4 x float>, %1:<4 x float> = G_ARGUMENTS
; -  %2:<4 x float> = G_FSUB %0, %1
; -  %3:float = G_FLENGTH %2
; +  %3:float = G_FDISTANCE %0, %1
;    G_RET %3
;  }
; applied length-to-distance: the length of %0 - %1 is the distance between them
; ; *** spirv-prelegalizer-combiner on @hlsl ***
;  bb.0.0:
;    %0:<3 x half>, %1:<3 x half> = G_ARGUMENTS
; -  %2:<3 x half> = G_FSUB %0, %1
; -  %3:half = G_FLENGTH %2
; +  %3:half = G_FDISTANCE %0, %1
;    G_RET %3
;  }
; applied length-to-distance: the length of %0 - %1 is the distance between them

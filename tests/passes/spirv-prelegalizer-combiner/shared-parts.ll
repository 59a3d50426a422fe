; Each rule fires, and leaves the parts that have another user.
; RUN: --mtriple=spirv-unknown-vulkan --explain=spirv-prelegalizer-combiner
; CHECK: --mtriple=spirv-unknown-vulkan
; HAS: Distance
; HAS: OpFSub
; HAS: Normalize
; HAS: Length
; HAS: FaceForward
; HAS: OpFOrdLessThan
; HAS: OpFNegate
; HAS: Degrees
; HAS: Ldexp
; HAS: Exp2
; HAS: OpUConvert
; TOOL: spirv-as %s -o %t
; TOOL: spirv-val %t

define float @distance(<2 x float> %a, <2 x float> %b, ptr %out) {
  %d = fsub <2 x float> %a, %b
  store <2 x float> %d, ptr %out
  %l = call float @llvm.spv.length.v2f32(<2 x float> %d)
  ret float %l
}

define <2 x float> @normalize(<2 x float> %v, ptr %out) {
  %l = call float @llvm.spv.length.v2f32(<2 x float> %v)
  store float %l, ptr %out
  %first = insertelement <2 x float> poison, float %l, i32 0
  %all = shufflevector <2 x float> %first, <2 x float> poison, <2 x i32> zeroinitializer
  %n = fdiv <2 x float> %v, %all
  ret <2 x float> %n
}

define float @faceforward(float %n, float %i, float %g) {
  %dot = fmul float %i, %g
  %faces = fcmp olt float %dot, 0.0
  %flipped = fneg float %n
  %r = select i1 %faces, float %n, float %flipped
  %other = select i1 %faces, float %dot, float %flipped
  %sum = fadd float %r, %other
  ret float %sum
}

define float @degrees(float %a, float %b) {
  %x = fadd float %a, %b
  %d = fmul float %x, 0x404CA5DC20000000
  %sum = fadd float %d, %x
  ret float %sum
}

define float @ldexp(float %x, i32 %n) {
  %f = sitofp i32 %n to float
  %p = call float @llvm.exp2.f32(float %f)
  %r = fmul reassoc float %x, %p
  %sum = fadd float %r, %p
  ret float %sum
}

define <4 x float> @matrices(<4 x float> %m) {
  %t = call <4 x float> @llvm.matrix.transpose.v4f32(<4 x float> %m, i32 2, i32 2)
  %p = call <4 x float> @llvm.matrix.multiply.v4f32.v4f32.v4f32(<4 x float> %t, <4 x float> %m, i32 2, i32 2, i32 2)
  %sum = fadd <4 x float> %p, %t
  ret <4 x float> %sum
}

define i32 @known_bits(i32 %x, ptr %out) {
  %top = lshr i32 %x, 24
  %masked = and i32 %top, 255
  %byte = trunc i32 %masked to i8
  store i8 %byte, ptr %out
  %word = zext i8 %byte to i32
  %sum = add i32 %word, %top
  ret i32 %sum
}

declare float @llvm.spv.length.v2f32(<2 x float>)

; ---- expected ----
; $ --mtriple=spirv-unknown-vulkan --explain=spirv-prelegalizer-combiner
; ; *** spirv-prelegalizer-combiner on @distance ***
;    %3:<2 x float> = G_FSUB %0, %1
;    G_STORE %3, %2 :: (<2 x float>, align 8)
; -  %4:float = G_FLENGTH %3
; +  %4:float = G_FDISTANCE %0, %1
;    G_RET %4
;  }
; applied length-to-distance: the length of %0 - %1 is the distance between them
; ; *** spirv-prelegalizer-combiner on @normalize ***
;    %2:float = G_FLENGTH %0
;    G_STORE %2, %1 :: (float, align 4)
; -  %3:<2 x float> = G_INSERT_VECTOR_ELT <2 x float> poison, %2, i32 0
; -  %4:<2 x float> = G_SHUFFLE_VECTOR %3, <2 x float> poison, 0, 0
; -  %5:<2 x float> = G_FDIV %0, %4
; +  %5:<2 x float> = OpExtInst #Normalize, %0
;    G_RET %5
;  }
; applied fdiv-to-normalize: %0 is divided by its own length
; ; *** spirv-prelegalizer-combiner on @faceforward ***
;    %4:i1 = G_FCMP floatpred(olt), %3, float 0.000000e+00
;    %5:float = G_FNEG %0
; -  %6:float = G_SELECT %4, %0, %5
; +  %6:float = G_FFACEFORWARD %0, %1, %2
;    %7:float = G_SELECT %4, %3, %5
;    %8:float = G_FADD %6, %7
; applied select-to-faceforward: %0 is negated unless a dot product is below zero
; ; *** spirv-prelegalizer-combiner on @degrees ***
;    %0:float, %1:float = G_ARGUMENTS
;    %2:float = G_FADD %0, %1
; -  %3:float = G_FMUL %2, float 0x404CA5DC20000000
; +  %3:float = G_FDEGREES %2
;    %4:float = G_FADD %3, %2
;    G_RET %4
; applied fmul-to-degrees: %2 is multiplied by 180/π
; ; *** spirv-prelegalizer-combiner on @ldexp ***
;    %2:float = G_SITOFP %1
;    %3:float = G_FEXP2 %2
; -  %4:float = reassoc G_FMUL %0, %3
; +  %4:float = reassoc G_FLDEXP %0, %1
;    %5:float = G_FADD %4, %3
;    G_RET %5
; applied fmul-exp2-to-ldexp: %0 is scaled by 2 to the integer %1
; ; *** spirv-prelegalizer-combiner on @matrices ***
;  bb.0.0:
;    %0:<4 x float> = G_ARGUMENTS
; -  %1:<4 x float> = G_MATRIX_TRANSPOSE %0, i32 2, i32 2
; +  %1:<4 x float> = G_SHUFFLE_VECTOR %0, <4 x float> undef, 0, 2, 1, 3
; -  %2:<4 x float> = G_MATRIX_MULTIPLY %1, %0, i32 2, i32 2, i32 2
; +  %5:<2 x float> = G_SHUFFLE_VECTOR %1, <4 x float> undef, 0, 2
; +  %6:<2 x float> = G_SHUFFLE_VECTOR %1, <4 x float> undef, 1, 3
; +  %7:<2 x float> = G_SHUFFLE_VECTOR %0, <4 x float> undef, 0, 1
; +  %8:<2 x float> = G_SHUFFLE_VECTOR %0, <4 x float> undef, 2, 3
; +  %9:float = G_FDOTPROD %5, %7
; +  %10:float = G_FDOTPROD %6, %7
; +  %11:float = G_FDOTPROD %5, %8
; +  %12:float = G_FDOTPROD %6, %8
; +  %2:<4 x float> = G_BUILD_VECTOR %9, %10, %11, %12
;    %3:<4 x float> = G_FADD %2, %1
;    G_RET %3
; applied matrix-transpose: Transposing only reorders the lanes, so it is one shuffle, or nothing at all for a single row or column.
; applied matrix-multiply: Each element of a matrix product is the dot product of a row of the left matrix and a column of the right.
; ; *** spirv-prelegalizer-combiner on @known_bits ***
;    %0:i32, %1:ptr = G_ARGUMENTS
;    %2:i32 = G_LSHR %0, i32 24
; -  %3:i32 = G_AND %2, i32 255
; -  %4:i8 = G_TRUNC %3
; +  %4:i8 = G_TRUNC %2
;    G_STORE %4, %1 :: (i8, align 1)
; -  %5:i32 = G_ZEXT %4
; -  %6:i32 = G_ADD %5, %2
; +  %6:i32 = G_ADD %2, %2
;    G_RET %6
;  }
; applied redundant-mask: Only the bits 0xff of %2 can be set, and the mask keeps them all.
; applied redundant-extend: The bits that the extension would fill are known to be right already.

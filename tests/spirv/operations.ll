; CHECK: --mtriple=spirv64
; HAS: OpIEqual
; HAS: OpConvertPtrToU
; HAS: OpLogicalNotEqual
; HAS: OpUnordered
; HAS: OpVectorExtractDynamic
; HAS: OpCompositeConstruct
; HAS: OpAny
; HAS: OpSwitch
; HAS: rotate
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32 -O0
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32v1.2-unknown-unknown
; TOOL: spirv-as --target-env spv1.2 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=truths --args=3,4
; HAS: "value":-1}
; CHECK: run --mtriple=spirv32 --check-passes --entry=bits --args=305419896,4
; HAS: "value":-109743755}

define i32 @truths(i32 %a, i32 %b) {
  %p = trunc i32 %a to i1
  %q = trunc i32 %b to i1
  %differ = xor i1 %p, %q
  %below = icmp slt i1 %p, %q
  %sum = add i1 %p, %q
  %both = and i1 %differ, %below
  %all = and i1 %both, %sum
  %r = sext i1 %all to i32
  ret i32 %r
}

define i32 @bits(i32 %x, i32 %n) {
  %swapped = call i32 @llvm.bswap.i32(i32 %x)
  %turned = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 %n)
  %r = xor i32 %swapped, %turned
  ret i32 %r
}

define i1 @compare(ptr %p, float %x, float %y) {
  %null = icmp eq ptr %p, null
  %nan = fcmp uno float %x, %y
  %never = fcmp false float %x, %y
  %either = or i1 %null, %nan
  %r = or i1 %either, %never
  ret i1 %r
}

define <2 x float> @lanes(<4 x float> %v, <4 x i1> %mask, i64 %i, float %x) {
  %picked = extractelement <4 x float> %v, i64 %i
  %first = insertelement <2 x float> poison, float %picked, i32 0
  %pair = insertelement <2 x float> %first, float %x, i32 1
  %any = call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> %mask)
  %r = select i1 %any, <2 x float> %pair, <2 x float> <float 1.0, float 2.0>
  ret <2 x float> %r
}

define i8 @mask_bits(<8 x i1> %mask) {
  %r = bitcast <8 x i1> %mask to i8
  ret i8 %r
}

define i32 @choose(i64 %x) {
entry:
  switch i64 %x, label %other [i64 -1, label %done
                               i64 4294967296, label %done]
other:
  br label %done
done:
  %r = phi i32 [1, %entry], [1, %entry], [2, %other]
  ret i32 %r
}

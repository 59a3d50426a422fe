; A reduction of `i1` lanes is taken apart first: widening only its vector would leave its result behind.
; CHECK: run --mtriple=spirv64 --args=1,2 --check-passes
; HAS: "returned": {"type":"i1","value":1}

define i1 @f(i32 %a, i32 %b) {
  %first = insertelement <2 x i32> poison, i32 %a, i32 0
  %both = insertelement <2 x i32> %first, i32 %b, i32 1
  %large = icmp ugt <2 x i32> %both, splat (i32 1)
  %odd = call i1 @llvm.vector.reduce.xor.v2i1(<2 x i1> %large)
  ret i1 %odd
}

declare i1 @llvm.vector.reduce.xor.v2i1(<2 x i1>)

; LLVM IR for any machine runs as it is. Only the steps after it need a target.
; CHECK: run --entry f --args 3,-4
; HAS: "returned": {"type":"i32","value":-12}
; CHECK: run --entry f --args 3,4 --check-passes
; HAS: error: Stairwell has no back end
target triple = "x86_64-pc-linux-gnu"

define i32 @f(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  ret i32 %product
}

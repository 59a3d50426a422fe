; Four bytes compared in one register,
; and a sum whose slowest part comes
; first.

define i32 @darker(ptr %p, i32 %limits, i32 %a, i32 %b) {
entry:
  %pixels = load <4 x i8>, ptr %p, align 4
  %limit = bitcast i32 %limits to <4 x i8>
  %below = icmp ult <4 x i8> %pixels, %limit
  %mask = sext <4 x i1> %below to <4 x i8>
  %word = bitcast <4 x i8> %mask to i32
  %with.a = xor i32 %word, %a
  %with.b = xor i32 %with.a, %b
  ret i32 %with.b
}

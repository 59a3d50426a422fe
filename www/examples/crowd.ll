; Twelve values are live at once, twice
; over. With --num-regs=10, some must wait
; on the stack.

define i32 @crowd(ptr %p) {
entry:
  %a0 = load volatile i32, ptr %p
  %a1 = load volatile i32, ptr %p
  %a2 = load volatile i32, ptr %p
  %a3 = load volatile i32, ptr %p
  %a4 = load volatile i32, ptr %p
  %a5 = load volatile i32, ptr %p
  %a6 = load volatile i32, ptr %p
  %a7 = load volatile i32, ptr %p
  %a8 = load volatile i32, ptr %p
  %a9 = load volatile i32, ptr %p
  %a10 = load volatile i32, ptr %p
  %a11 = load volatile i32, ptr %p
  store volatile i32 %a11, ptr %p
  store volatile i32 %a10, ptr %p
  store volatile i32 %a9, ptr %p
  store volatile i32 %a8, ptr %p
  store volatile i32 %a7, ptr %p
  store volatile i32 %a6, ptr %p
  store volatile i32 %a5, ptr %p
  store volatile i32 %a4, ptr %p
  store volatile i32 %a3, ptr %p
  store volatile i32 %a2, ptr %p
  store volatile i32 %a1, ptr %p
  store volatile i32 %a0, ptr %p

  %b0 = load volatile i32, ptr %p
  %b1 = load volatile i32, ptr %p
  %b2 = load volatile i32, ptr %p
  %b3 = load volatile i32, ptr %p
  %b4 = load volatile i32, ptr %p
  %b5 = load volatile i32, ptr %p
  %b6 = load volatile i32, ptr %p
  %b7 = load volatile i32, ptr %p
  %b8 = load volatile i32, ptr %p
  %b9 = load volatile i32, ptr %p
  %b10 = load volatile i32, ptr %p
  %b11 = load volatile i32, ptr %p
  store volatile i32 %b11, ptr %p
  store volatile i32 %b10, ptr %p
  store volatile i32 %b9, ptr %p
  store volatile i32 %b8, ptr %p
  store volatile i32 %b7, ptr %p
  store volatile i32 %b6, ptr %p
  store volatile i32 %b5, ptr %p
  store volatile i32 %b4, ptr %p
  store volatile i32 %b3, ptr %p
  store volatile i32 %b2, ptr %p
  store volatile i32 %b1, ptr %p
  store volatile i32 %b0, ptr %p

  ret i32 %b0
}

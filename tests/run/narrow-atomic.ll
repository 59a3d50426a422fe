; A byte is updated through the word around it, which is not out of bounds.
; CHECK: run --mtriple=hexagon --args=u8[5] --check-passes
; HAS: "buffer":[6]

define void @f(ptr %byte) {
  atomicrmw add ptr %byte, i8 1 seq_cst
  ret void
}

; Each update leaves the other bytes of its word alone: 0x04030201 becomes 0x09000001, or 0x04000001 if the exchange fails.
; CHECK: run --mtriple=hexagon --at=dce --check-passes --entry=f --args=4
; HAS: "value":150994945},
; CHECK: run --mtriple=hexagon --at=dce --check-passes --entry=f --args=5
; HAS: "value":67108865},

@word = global i32 67305985, align 4

define i32 @f(i8 %expected) {
  %a = atomicrmw add ptr getelementptr (i8, ptr @word, i32 1), i8 254 seq_cst, align 1
  %b = atomicrmw and ptr getelementptr (i8, ptr @word, i32 2), i8 4 seq_cst, align 1
  %c = cmpxchg ptr getelementptr (i8, ptr @word, i32 3), i8 %expected, i8 9 seq_cst seq_cst, align 1
  %all = load i32, ptr @word, align 4
  ret i32 %all
}

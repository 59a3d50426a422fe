; CHECK: --mtriple=spirv64 --disable-rule=length-to-distanse
; HAS: error
; HAS: invalid rule identifier
; HAS: length-to-distance

define void @nothing() {
  ret void
}

; Scalar code would not find this argument where an HVX caller puts it.
; CHECK: --mtriple=hexagon -o -
; HAS: error: `<16 x i32>` would be passed in HVX registers

define void @f(<16 x i32> %v, ptr %p) "target-features"="+hvxv67,+hvx-length64b" {
  store <16 x i32> %v, ptr %p
  ret void
}

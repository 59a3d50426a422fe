; HVX is refused where it is used, and where it is asked for.
; CHECK: --mtriple=hexagon -o -
; HAS: error: `llvm.hexagon.V6.vd0` is an HVX instruction, and HVX is not supported
; CHECK: --mtriple=hexagon --mattr=+hvxv67
; HAS: error: `+hvxv67` asks for HVX

declare <16 x i32> @llvm.hexagon.V6.vd0()

define void @f(ptr %p) {
  %zero = call <16 x i32> @llvm.hexagon.V6.vd0()
  store <16 x i32> %zero, ptr %p
  ret void
}

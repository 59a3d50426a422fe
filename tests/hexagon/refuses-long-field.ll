; An intrinsic's constant must fit its field.
; CHECK: --mtriple=hexagon -o -
; HAS: error: Hexagon does not support `llvm.hexagon.S2.asl.i.r` with these arguments

declare i32 @llvm.hexagon.S2.asl.i.r(i32, i32)

define i32 @f(i32 %x) {
  %r = call i32 @llvm.hexagon.S2.asl.i.r(i32 %x, i32 32)
  ret i32 %r
}

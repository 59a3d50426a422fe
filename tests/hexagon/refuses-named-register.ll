; An argument that is only metadata has no place in the calling convention.
; CHECK: --mtriple=hexagon -o -
; HAS: error: Hexagon does not support `llvm.read_register.i32`

declare i32 @llvm.read_register.i32(metadata)

define i32 @f() {
  %r = call i32 @llvm.read_register.i32(metadata !0)
  ret i32 %r
}

!0 = !{!"r19"}

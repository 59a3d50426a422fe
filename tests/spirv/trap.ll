; CHECK: --mtriple=spirv64
; HAS: warning: SPIR-V cannot trap
; HAS: OpUnreachable

define void @f() {
  call void @llvm.trap()
  unreachable
}

; CHECK: --mtriple=spirv64v1.9-unknown-unknown
; HAS: error
; HAS: unknown version
; CHECK: --mtriple=spirv64-unknown-vulkan
; HAS: error
; HAS: not a SPIR-V triple
; CHECK: --mtriple=spirv64 --mattr=+SPV_KHR_linkonce
; HAS: error
; HAS: SPV_KHR_linkonce_odr
; CHECK: --mtriple=spirv1.6-unknown-vulkan1.3-compute
; HAS: Version: 1.6
; CHECK: --mtriple=spirv-unknown-vulkan1.1
; HAS: Version: 1.3
; CHECK: --mtriple=spir64-unknown-unknown
; HAS: Physical64
; CHECK: --mtriple=spir
; HAS: Physical32

define void @nothing() {
  ret void
}

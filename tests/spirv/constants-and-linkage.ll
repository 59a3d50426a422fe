; CHECK: --mtriple=spirv64
; HAS: OpCapability Float16
; HAS: OpCapability Vector16
; HAS: 0x1.800000p+128
; HAS: -0x1.000000p+128
; HAS: 0x1.000000p-149
; HAS: 0x1.000p-24
; HAS: -0.0
; HAS: 18446744073709551615
; HAS: OpSpecConstantComposite
; HAS: "a \"quoted\\ name"
; HAS: LinkageAttributes "elsewhere" Import
; LACKS: "hidden" Export
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv64 --mattr=+SPV_KHR_linkonce_odr
; HAS: OpExtension "SPV_KHR_linkonce_odr"
; HAS: LinkOnceODR
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@list = addrspace(1) global { ptr addrspace(1), ptr addrspace(4), i64 } {
  ptr addrspace(1) getelementptr (float, ptr addrspace(1) @floats, i32 2),
  ptr addrspace(4) addrspacecast (ptr addrspace(1) @elsewhere to ptr addrspace(4)),
  i64 -1 }
@floats = addrspace(1) global [4 x float] [float 0x7FF8000000000000, float 0xFFF0000000000000, float 0x36A0000000000000, float -0.0]
@halves = linkonce_odr addrspace(2) constant <8 x half> splat (half 0xH0001)
@"a \22quoted\5C name" = addrspace(1) global double 1.0e300
@hidden = internal addrspace(3) global [4 x i32] undef
@elsewhere = external addrspace(1) global i32

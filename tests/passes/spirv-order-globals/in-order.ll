; CHECK: --mtriple=spirv64 --explain=spirv-order-globals
; LACKS: applied

@node = addrspace(1) global i32 7
@list = addrspace(1) global ptr addrspace(1) @node

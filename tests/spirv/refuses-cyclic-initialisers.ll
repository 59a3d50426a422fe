; CHECK: --mtriple=spirv64
; HAS: error
; HAS: leads back to it

@ping = addrspace(1) global ptr addrspace(1) @pong
@pong = addrspace(1) global ptr addrspace(1) @ping

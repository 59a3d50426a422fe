; CHECK: --mtriple=spirv64
; HAS: error
; HAS: leads back to it

@ping = addrspace(2) constant ptr addrspace(2) @pong
@pong = addrspace(2) constant ptr addrspace(2) @ping

; RUN: --mtriple=spirv64 --explain=spirv-order-globals --disable-rule=late-member
; HAS: order-variables
; HAS: late-address
; CHECK: --mtriple=spirv64 --explain=spirv-order-globals
; HAS: late-member
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=k --group-size=2 --args=[0]
; HAS: "buffer":[33]

@ping = internal addrspace(1) constant { i32, ptr addrspace(1) } { i32 11, ptr addrspace(1) @pong }
@pong = internal addrspace(1) global { i32, ptr addrspace(1) } { i32 22, ptr addrspace(1) @ping }

define spir_kernel void @k(ptr addrspace(1) %out) {
  %link = getelementptr { i32, ptr addrspace(1) }, ptr addrspace(1) @pong, i32 0, i32 1
  %ping = load ptr addrspace(1), ptr addrspace(1) %link
  %a = load i32, ptr addrspace(1) %ping
  %b = load i32, ptr addrspace(1) @pong
  %sum = add i32 %a, %b
  store i32 %sum, ptr addrspace(1) %out
  ret void
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-order-globals --disable-rule=late-member
; ; *** spirv-order-globals on the globals ***
;  target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
;  target triple = "spirv64-unknown-unknown"
; +@pong = internal addrspace(1) global { i32, ptr addrspace(1) } { i32 22, ptr addrspace(1) inttoptr (i64 3735879681 to ptr addrspace(1)) }, align 8
;  @ping = internal addrspace(1) constant { i32, ptr addrspace(1) } { i32 11, ptr addrspace(1) @pong }
; -@pong = internal addrspace(1) global { i32, ptr addrspace(1) } { i32 22, ptr addrspace(1) @ping }
; applied order-variables: A variable must come after those that its initialiser names.
; applied late-address: An address that closes a cycle of initialisers is stored on entry.
; ; *** spirv-order-globals on @k ***
;  define spir_kernel void @k(ptr addrspace(1) %out) {
;  0:
; +  %t.6 = getelementptr i8, ptr addrspace(1) @pong, i32 8
; +  %t.7 = cmpxchg ptr addrspace(1) %t.6, ptr addrspace(1) inttoptr (i64 3735879681 to ptr addrspace(1)), ptr addrspace(1) @ping syncscope("device") acq_rel acquire, align 8
;    %link = getelementptr { i32, ptr addrspace(1) }, ptr addrspace(1) @pong, i32 0, i32 1
;    %ping = load ptr addrspace(1), ptr addrspace(1) %link, align 8
; applied late-address: the addresses that the initialisers left out are stored, unless they already are

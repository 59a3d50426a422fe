; SPIR-V has no kernel that is also
; called, no i1 in memory, and no pointer
; without a type.

target triple = "spirv64-unknown-unknown"

@state = addrspace(1) global { i1, i32 } { i1 true, i32 7 }

define spir_kernel void @outer(ptr addrspace(1) %out) {
entry:
  call spir_kernel void @inner(ptr addrspace(1) %out)
  %as.float = load float, ptr addrspace(1) %out
  %negated = fneg float %as.float
  store float %negated, ptr addrspace(1) %out
  store i32 0, ptr addrspace(1) %out
  ret void
}

define spir_kernel void @inner(ptr addrspace(1) %out) {
entry:
  %count.p = getelementptr { i1, i32 }, ptr addrspace(1) @state, i32 0, i32 1
  %count = load i32, ptr addrspace(1) %count.p
  store i32 %count, ptr addrspace(1) %out
  ret void
}

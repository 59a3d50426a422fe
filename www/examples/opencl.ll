; An OpenCL kernel. Its built-ins and
; address spaces are translated for
; whichever target you choose.

target triple = "spir64-unknown-unknown"

@weights = addrspace(2) constant [4 x i32] [i32 1, i32 3, i32 3, i32 1]

define spir_kernel void @weigh(ptr addrspace(1) %data) {
entry:
  %i = call spir_func i64 @_Z13get_global_idj(i32 0)
  %phase = and i64 %i, 3
  %weight.p = getelementptr inbounds i32, ptr addrspace(2) @weights, i64 %phase
  %weight = load i32, ptr addrspace(2) %weight.p
  %cell = getelementptr inbounds i32, ptr addrspace(1) %data, i64 %i
  %value = load i32, ptr addrspace(1) %cell
  %weighed = mul i32 %value, %weight
  store i32 %weighed, ptr addrspace(1) %cell
  ret void
}

declare spir_func i64 @_Z13get_global_idj(i32)

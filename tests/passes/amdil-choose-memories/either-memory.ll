; The pointer leads to shared or to global memory, so shared memory moves into global memory. The array's pointer is
; traced, and private memory stays in hardware.
; CHECK: --mtriple=amdil --explain=amdil-choose-memories
; HAS: so local memory is emulated
; LACKS: private memory is emulated
; CHECK: --mtriple=amdil
; HAS: ;memory:local:20
; HAS: dcl_indexed_temp_array
; LACKS: dcl_lds
; CHECK: run --mtriple=amdil --entry=k --args=[31],1 --check-passes
; HAS: [78]
; CHECK: run --mtriple=amdil --entry=k --args=[31],0 --check-passes
; HAS: [31]

target triple = "nvptx-nvidia-cuda"

@tile = internal addrspace(3) global i32 undef

define ptx_kernel void @k(ptr %data, i32 %which) {
  %array = alloca [4 x i32]
  %shared = addrspacecast ptr addrspace(3) @tile to ptr
  store i32 77, ptr %shared
  %is_shared = icmp ne i32 %which, 0
  %either = select i1 %is_shared, ptr %shared, ptr %data
  %value = load i32, ptr %either
  %element = getelementptr i32, ptr %array, i32 %which
  store volatile i32 %which, ptr %element
  %again = load volatile i32, ptr %element
  %sum = add i32 %value, %again
  store i32 %sum, ptr %data
  ret void
}

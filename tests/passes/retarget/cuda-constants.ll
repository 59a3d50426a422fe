; OpenCL cannot cast a pointer to constant memory to a generic one.
; CHECK: --mtriple=spirv64 -O0 --stop-after=retarget
; HAS: @table = addrspace(1) constant

target triple = "nvptx64-nvidia-cuda"

@table = addrspace(4) constant i32 7, align 4

define ptr @f() {
  ret ptr addrspacecast (ptr addrspace(4) @table to ptr)
}

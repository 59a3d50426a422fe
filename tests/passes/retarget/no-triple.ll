; Without a triple, the kernel marker says that 2 is OpenCL's constant memory.
; CHECK: --mtriple=nvptx64 --stop-after=retarget
; HAS: define ptx_kernel void @k(ptr addrspace(4) %table)

define spir_kernel void @k(ptr addrspace(2) %table) {
  ret void
}

; CHECK: --mtriple=spirv64
; HAS: Int64Atomics
; HAS: OpAtomicIAdd
; HAS: OpAtomicUMax
; HAS: OpAtomicCompareExchange
; HAS: OpAtomicExchange
; HAS: OpAtomicLoad
; HAS: OpAtomicStore
; HAS: OpControlBarrier
; HAS: OpMemoryBarrier
; LACKS: OpExtension
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv32
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: --mtriple=spirv64 --mattr=+SPV_EXT_shader_atomic_float_add
; HAS: OpAtomicFAddEXT
; HAS: OpExtension "SPV_EXT_shader_atomic_float_add"
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t
; CHECK: run --mtriple=spirv64 --check-passes --entry=count --group-size=4 --args=[0,0,0,0],[0.0]
; HAS: "buffer":[4,3,9,0]
; HAS: "buffer":[2.0]

define spir_kernel void @count(ptr addrspace(1) %p, ptr addrspace(1) %total) {
  %old = atomicrmw add ptr addrspace(1) %p, i32 1 syncscope("workgroup") monotonic
  %largest = getelementptr i32, ptr addrspace(1) %p, i32 1
  %ignored = atomicrmw umax ptr addrspace(1) %largest, i32 %old acq_rel
  call void @_Z7barrierj(i32 2)
  %flag = getelementptr i32, ptr addrspace(1) %p, i32 2
  %pair = cmpxchg ptr addrspace(1) %flag, i32 0, i32 9 seq_cst seq_cst
  fence syncscope("device") release
  %sum = atomicrmw fadd ptr addrspace(1) %total, float 0.5 monotonic
  ret void
}

define i64 @wide(ptr addrspace(3) %p, ptr addrspace(1) %slot, ptr addrspace(1) %new) {
  %x = load atomic i64, ptr addrspace(3) %p acquire, align 8
  store atomic i64 0, ptr addrspace(3) %p release, align 8
  %old = atomicrmw xchg ptr addrspace(1) %slot, ptr addrspace(1) %new seq_cst
  ret i64 %x
}

define i8 @narrow(ptr addrspace(1) %p) {
  %old = atomicrmw nand ptr addrspace(1) %p, i8 3 monotonic
  ret i8 %old
}

declare void @_Z7barrierj(i32)

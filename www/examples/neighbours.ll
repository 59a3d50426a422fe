; Each thread adds up three neighbours in
; shared memory. The pointer to it is
; generic, as clang writes it for CUDA.

@row = internal addrspace(3) global [66 x float] undef

define ptx_kernel void @blur(ptr %data) {
entry:
  %i = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %row = addrspacecast ptr addrspace(3) @row to ptr
  %at = sext i32 %i to i64
  %cell = getelementptr inbounds float, ptr %data, i64 %at
  %own = load float, ptr %cell
  %left.p = getelementptr inbounds float, ptr %row, i64 %at
  %i1 = add nsw i32 %i, 1
  %at1 = sext i32 %i1 to i64
  %middle.p = getelementptr inbounds float, ptr %row, i64 %at1
  %i2 = add nsw i32 %i, 2
  %at2 = sext i32 %i2 to i64
  %right.p = getelementptr inbounds float, ptr %row, i64 %at2
  store float 0.0, ptr %left.p
  store float 0.0, ptr %right.p
  call void @llvm.nvvm.barrier0()
  store float %own, ptr %middle.p
  call void @llvm.nvvm.barrier0()
  %left = load float, ptr %left.p
  %right = load float, ptr %right.p
  %pair = fadd float %left, %right
  %sum = fadd float %pair, %own
  store float %sum, ptr %cell
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

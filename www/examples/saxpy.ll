; y[i] = a * x[i] + y[i], as a CUDA kernel.
; Edit it, or paste your own LLVM IR.

define ptx_kernel void @saxpy(
    i32 %n, float %a, ptr %x, ptr %y) {
entry:
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = mul i32 %block, %size
  %i = add i32 %first, %thread
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %body, label %done

body:
  %k = sext i32 %i to i64
  %px = getelementptr float, ptr %x, i64 %k
  %py = getelementptr float, ptr %y, i64 %k
  %xi = load float, ptr %px
  %yi = load float, ptr %py
  %ax = fmul contract float %a, %xi
  %sum = fadd contract float %ax, %yi
  store float %sum, ptr %py
  br label %done

done:
  ret void
}

declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()

; CHECK: --mtriple=nvptx64 --mcpu=sm_90 --mattr=+ptx80
; HAS: min.ftz.NaN.xorsign.abs.f32
; TOOL: ptxas -arch=sm_90 -c %s -o %t
; CHECK: --mtriple=nvptx64 --mcpu=sm_75
; HAS: error: `llvm.nvvm.f2bf16.rz` needs sm_80 and PTX 7.0
define void @each(ptr %out, i32 %n, i64 %long, i1 %flag, float %x, double %y, half %h, <2 x half> %pair) {
  %r0 = call i32 @llvm.nvvm.read.ptx.sreg.cluster.ctaid.x()
  store volatile i32 %r0, ptr %out
  %r1 = call i32 @llvm.nvvm.read.ptx.sreg.cluster.nctarank()
  store volatile i32 %r1, ptr %out
  %r2 = call i1 @llvm.nvvm.is_explicit_cluster()
  store volatile i1 %r2, ptr %out
  call void @llvm.nvvm.barrier.cluster.arrive.aligned()
  %r4 = call i32 @llvm.nvvm.redux.sync.umax(i32 %n, i32 %n)
  store volatile i32 %r4, ptr %out
  %r5 = call { i32, i1 } @llvm.nvvm.elect.sync(i32 %n)
  store volatile { i32, i1 } %r5, ptr %out
  %r6 = call i32 @llvm.nvvm.bmsk.wrap(i32 %n, i32 %n)
  store volatile i32 %r6, ptr %out
  %r7 = call i32 @llvm.nvvm.sext.clamp(i32 %n, i32 %n)
  store volatile i32 %r7, ptr %out
  call void @llvm.nvvm.cp.async.ca.shared.global.4(ptr addrspace(3) null, ptr addrspace(1) null)
  call void @llvm.nvvm.cp.async.wait.group(i32 1)
  %r10 = call i64 @llvm.nvvm.mbarrier.arrive.shared(ptr addrspace(3) null)
  store volatile i64 %r10, ptr %out
  %r11 = call <2 x half> @llvm.nvvm.ff2f16x2.rn.relu(float %x, float %x)
  store volatile <2 x half> %r11, ptr %out
  %r12 = call i32 @llvm.nvvm.f2tf32.rna(float %x)
  store volatile i32 %r12, ptr %out
  %r13 = call float @llvm.nvvm.fmin.ftz.nan.xorsign.abs.f(float %x, float %x)
  store volatile float %r13, ptr %out
  %r14 = call half @llvm.nvvm.fma.rn.relu.f16(half %h, half %h, half %h)
  store volatile half %r14, ptr %out
  %r15 = call bfloat @llvm.nvvm.f2bf16.rz(float %x)
  store volatile bfloat %r15, ptr %out
  ret void
}

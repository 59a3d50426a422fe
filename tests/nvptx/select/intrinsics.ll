; CHECK: --mtriple=nvptx64
; HAS: cvt.rpi.ftz.u32.f32
; HAS: bfind.shiftamt.u64
; HAS: tex.level.a2d.v4.u32.f32
; HAS: %lanemask_le
; TOOL: ptxas -arch=sm_75 -c %s -o %t
define void @each(ptr %out, i32 %n, i64 %long, i1 %flag, float %x, double %y, half %h, <2 x half> %pair) {
  %r0 = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  store volatile i32 %r0, ptr %out
  %r1 = call i32 @llvm.nvvm.read.ptx.sreg.warpid()
  store volatile i32 %r1, ptr %out
  %r2 = call i32 @llvm.nvvm.read.ptx.sreg.lanemask.le()
  store volatile i32 %r2, ptr %out
  %r3 = call i32 @llvm.nvvm.read.ptx.sreg.nctaid.w()
  store volatile i32 %r3, ptr %out
  %r4 = call i32 @llvm.nvvm.read.ptx.sreg.envreg3()
  store volatile i32 %r4, ptr %out
  %r5 = call i32 @llvm.nvvm.read.ptx.sreg.warpsize()
  store volatile i32 %r5, ptr %out
  %r6 = call i32 @llvm.nvvm.read.ptx.sreg.smid()
  store volatile i32 %r6, ptr %out
  %r7 = call i32 @llvm.nvvm.read.ptx.sreg.gridid()
  store volatile i32 %r7, ptr %out
  %r8 = call i32 @llvm.nvvm.read.ptx.sreg.clock()
  store volatile i32 %r8, ptr %out
  %r9 = call i64 @llvm.nvvm.read.ptx.sreg.clock64()
  store volatile i64 %r9, ptr %out
  %r10 = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()
  store volatile i64 %r10, ptr %out
  %r11 = call i32 @llvm.nvvm.activemask()
  store volatile i32 %r11, ptr %out
  call void @llvm.nvvm.bar.warp.sync(i32 %n)
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 %n)
  call void @llvm.nvvm.barrier.cta.arrive.aligned.count(i32 %n, i32 %n)
  %r15 = call i32 @llvm.nvvm.barrier0.popc(i32 %n)
  store volatile i32 %r15, ptr %out
  %r16 = call i32 @llvm.nvvm.barrier0.or(i32 %n)
  store volatile i32 %r16, ptr %out
  %r17 = call i1 @llvm.nvvm.barrier.cta.red.and.aligned.all(i32 %n, i1 %flag)
  store volatile i1 %r17, ptr %out
  %r18 = call float @llvm.nvvm.shfl.sync.bfly.f32(i32 %n, float %x, i32 %n, i32 %n)
  store volatile float %r18, ptr %out
  %r19 = call { i32, i1 } @llvm.nvvm.shfl.sync.up.i32p(i32 %n, i32 %n, i32 %n, i32 %n)
  store volatile { i32, i1 } %r19, ptr %out
  %r20 = call i32 @llvm.nvvm.vote.ballot.sync(i32 %n, i1 %flag)
  store volatile i32 %r20, ptr %out
  %r21 = call i1 @llvm.nvvm.vote.any.sync(i32 %n, i1 %flag)
  store volatile i1 %r21, ptr %out
  %r22 = call i32 @llvm.nvvm.match.any.sync.i64(i32 %n, i64 %long)
  store volatile i32 %r22, ptr %out
  %r23 = call { i32, i1 } @llvm.nvvm.match.all.sync.i32p(i32 %n, i32 %n)
  store volatile { i32, i1 } %r23, ptr %out
  %r24 = call i1 @llvm.nvvm.isspacep.shared(ptr %out)
  store volatile i1 %r24, ptr %out
  %r25 = call i1 @llvm.nvvm.istypep.texture(i64 %long)
  store volatile i1 %r25, ptr %out
  call void @llvm.nvvm.prefetch.L2(ptr %out)
  %r27 = call i32 @llvm.nvvm.prmt(i32 %n, i32 %n, i32 %n)
  store volatile i32 %r27, ptr %out
  %r28 = call i32 @llvm.nvvm.prmt.rc8(i32 %n, i32 %n)
  store volatile i32 %r28, ptr %out
  %r29 = call i32 @llvm.nvvm.fns(i32 %n, i32 %n, i32 %n)
  store volatile i32 %r29, ptr %out
  %r30 = call i32 @llvm.nvvm.flo.u.i64(i64 %long, i1 true)
  store volatile i32 %r30, ptr %out
  %r31 = call i32 @llvm.nvvm.fshl.clamp.i32(i32 %n, i32 %n, i32 %n)
  store volatile i32 %r31, ptr %out
  %r32 = call i32 @llvm.nvvm.sad.ui(i32 %n, i32 %n, i32 %n)
  store volatile i32 %r32, ptr %out
  %r33 = call i32 @llvm.nvvm.mul24.i(i32 %n, i32 %n)
  store volatile i32 %r33, ptr %out
  %r34 = call i32 @llvm.nvvm.idp2a.s.u(i32 %n, i32 %n, i1 true, i32 %n)
  store volatile i32 %r34, ptr %out
  %r35 = call double @llvm.nvvm.lohi.i2d(i32 %n, i32 %n)
  store volatile double %r35, ptr %out
  %r36 = call i32 @llvm.nvvm.d2i.hi(double %y)
  store volatile i32 %r36, ptr %out
  %r37 = call i64 @llvm.nvvm.rotate.b64(i64 %long, i32 %n)
  store volatile i64 %r37, ptr %out
  %r38 = call i64 @llvm.nvvm.swap.lo.hi.b64(i64 %long)
  store volatile i64 %r38, ptr %out
  %r39 = call i32 @llvm.nvvm.move.i32(i32 %n)
  store volatile i32 %r39, ptr %out
  %r40 = call float @llvm.nvvm.add.rz.ftz.f(float %x, float %x)
  store volatile float %r40, ptr %out
  %r41 = call double @llvm.nvvm.fma.rm.d(double %y, double %y, double %y)
  store volatile double %r41, ptr %out
  %r42 = call float @llvm.nvvm.fma.rp.ftz.sat.f(float %x, float %x, float %x)
  store volatile float %r42, ptr %out
  %r43 = call float @llvm.nvvm.div.full(float %x, float %x)
  store volatile float %r43, ptr %out
  %r44 = call double @llvm.nvvm.rcp.approx.ftz.d(double %y)
  store volatile double %r44, ptr %out
  %r45 = call float @llvm.nvvm.floor.ftz.f(float %x)
  store volatile float %r45, ptr %out
  %r46 = call float @llvm.nvvm.saturate.f(float %x)
  store volatile float %r46, ptr %out
  %r47 = call float @llvm.nvvm.fmax.ftz.f(float %x, float %x)
  store volatile float %r47, ptr %out
  %r48 = call double @llvm.nvvm.rsqrt.approx.d(double %y)
  store volatile double %r48, ptr %out
  %r49 = call <2 x half> @llvm.nvvm.ex2.approx.v2f16(<2 x half> %pair)
  store volatile <2 x half> %r49, ptr %out
  %r50 = call half @llvm.nvvm.fabs.ftz.f16(half %h)
  store volatile half %r50, ptr %out
  %r51 = call <2 x half> @llvm.nvvm.fma.rn.ftz.f16x2(<2 x half> %pair, <2 x half> %pair, <2 x half> %pair)
  store volatile <2 x half> %r51, ptr %out
  %r52 = call i32 @llvm.nvvm.f2ui.rp.ftz(float %x)
  store volatile i32 %r52, ptr %out
  %r53 = call float @llvm.nvvm.d2f.rz(double %y)
  store volatile float %r53, ptr %out
  %r54 = call double @llvm.nvvm.ull2d.rm(i64 %long)
  store volatile double %r54, ptr %out
  %r55 = call i16 @llvm.nvvm.f2h.rn(float %x)
  store volatile i16 %r55, ptr %out
  %r56 = call i64 @llvm.nvvm.d2ll.rn(double %y)
  store volatile i64 %r56, ptr %out
  %r57 = call { float, float, float, float } @llvm.nvvm.tex.unified.2d.v4f32.f32(i64 %long, float %x, float %x)
  store volatile { float, float, float, float } %r57, ptr %out
  %r58 = call { i32, i32, i32, i32 } @llvm.nvvm.tex.unified.2d.array.level.v4u32.f32(i64 %long, i32 %n, float %x, float %x, float %x)
  store volatile { i32, i32, i32, i32 } %r58, ptr %out
  %r59 = call { float, float, float, float } @llvm.nvvm.tex.unified.3d.grad.v4f32.f32(i64 %long, float %x, float %x, float %x, float %x, float %x, float %x, float %x, float %x, float %x)
  store volatile { float, float, float, float } %r59, ptr %out
  %r60 = call { float, float, float, float } @llvm.nvvm.tex.unified.cube.array.v4f32.f32(i64 %long, i32 %n, float %x, float %x, float %x)
  store volatile { float, float, float, float } %r60, ptr %out
  %r61 = call { float, float, float, float } @llvm.nvvm.tld4.unified.g.2d.v4f32.f32(i64 %long, float %x, float %x)
  store volatile { float, float, float, float } %r61, ptr %out
  %r62 = call { i16, i16 } @llvm.nvvm.suld.2d.array.v2i8.clamp(i64 %long, i32 %n, i32 %n, i32 %n)
  store volatile { i16, i16 } %r62, ptr %out
  call void @llvm.nvvm.sust.b.3d.v4i32.zero(i64 %long, i32 %n, i32 %n, i32 %n, i32 %n, i32 %n, i32 %n, i32 %n)
  call void @llvm.nvvm.sust.p.1d.i32.trap(i64 %long, i32 %n, i32 %n)
  %r65 = call i32 @llvm.nvvm.txq.channel.data.type(i64 %long)
  store volatile i32 %r65, ptr %out
  %r66 = call i32 @llvm.nvvm.suq.array.size(i64 %long)
  store volatile i32 %r66, ptr %out
  ret void
}

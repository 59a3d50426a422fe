; What clang 22 makes of this CUDA kernel at -O2 -fno-unroll-loops:
;
;   #define TILE 8
;   extern "C" __attribute__((global)) void matmul(const float *a, const float *b, float *c, int n) {
;     __attribute__((shared)) float tile_a[TILE][TILE], tile_b[TILE][TILE];
;     int x = __nvvm_read_ptx_sreg_tid_x(), y = __nvvm_read_ptx_sreg_tid_y();
;     int column = __nvvm_read_ptx_sreg_ctaid_x() * TILE + x;
;     int row = __nvvm_read_ptx_sreg_ctaid_y() * TILE + y;
;     float sum = 0;
;     for (int base = 0; base < n; base += TILE) {
;       tile_a[y][x] = a[row * n + base + x];
;       tile_b[y][x] = b[(base + y) * n + column];
;       __syncthreads();
;       for (int i = 0; i < TILE; i++)
;         sum += tile_a[y][i] * tile_b[i][x];
;       __syncthreads();
;     }
;     c[row * n + column] = sum;
;   }

source_filename = "matmul.cu"
target datalayout = "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@_ZZ6matmulE6tile_a = internal unnamed_addr addrspace(3) global [8 x [8 x float]] undef, align 4
@_ZZ6matmulE6tile_b = internal unnamed_addr addrspace(3) global [8 x [8 x float]] undef, align 4

; Function Attrs: convergent mustprogress noinline norecurse nounwind
define dso_local ptx_kernel void @matmul(ptr noundef readonly captures(none) %a, ptr noundef readonly captures(none) %b, ptr noundef writeonly captures(none) %c, i32 noundef %n) local_unnamed_addr #0 {
entry:
  %0 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %1 = tail call i32 @llvm.nvvm.read.ptx.sreg.tid.y()
  %2 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %mul = shl nsw i32 %2, 3
  %add = add nuw nsw i32 %mul, %0
  %3 = tail call i32 @llvm.nvvm.read.ptx.sreg.ctaid.y()
  %mul1 = shl nuw nsw i32 %3, 3
  %add2 = add nuw nsw i32 %mul1, %1
  %cmp62 = icmp sgt i32 %n, 0
  %mul3 = mul nsw i32 %n, %add2
  br i1 %cmp62, label %for.body.lr.ph, label %for.cond.cleanup

for.body.lr.ph:                                   ; preds = %entry
  %add4 = add nuw i32 %mul3, %0
  %idxprom6 = zext nneg i32 %1 to i64
  %arrayidx7 = getelementptr inbounds nuw [8 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6matmulE6tile_a to ptr), i64 %idxprom6
  %idxprom8 = zext nneg i32 %0 to i64
  %arrayidx9 = getelementptr inbounds nuw float, ptr %arrayidx7, i64 %idxprom8
  %arrayidx16 = getelementptr inbounds nuw [8 x float], ptr addrspacecast (ptr addrspace(3) @_ZZ6matmulE6tile_b to ptr), i64 %idxprom6
  %arrayidx18 = getelementptr inbounds nuw float, ptr %arrayidx16, i64 %idxprom8
  %invariant.gep = getelementptr inbounds nuw float, ptr addrspacecast (ptr addrspace(3) @_ZZ6matmulE6tile_b to ptr), i64 %idxprom8
  br label %for.body

for.cond.cleanup:                                 ; preds = %for.cond.cleanup21, %entry
  %sum.0.lcssa = phi float [ 0.000000e+00, %entry ], [ %add32, %for.cond.cleanup21 ]
  %add37 = add nsw i32 %mul3, %add
  %idxprom38 = sext i32 %add37 to i64
  %arrayidx39 = getelementptr inbounds float, ptr %c, i64 %idxprom38
  store float %sum.0.lcssa, ptr %arrayidx39, align 4, !tbaa !7
  ret void

for.body:                                         ; preds = %for.body.lr.ph, %for.cond.cleanup21
  %base.064 = phi i32 [ 0, %for.body.lr.ph ], [ %add34, %for.cond.cleanup21 ]
  %sum.063 = phi float [ 0.000000e+00, %for.body.lr.ph ], [ %add32, %for.cond.cleanup21 ]
  %add5 = add i32 %add4, %base.064
  %idxprom = sext i32 %add5 to i64
  %arrayidx = getelementptr inbounds float, ptr %a, i64 %idxprom
  %4 = load float, ptr %arrayidx, align 4, !tbaa !7
  store float %4, ptr %arrayidx9, align 4, !tbaa !7
  %add10 = add nuw nsw i32 %base.064, %1
  %mul11 = mul nuw nsw i32 %add10, %n
  %add12 = add nuw nsw i32 %mul11, %add
  %idxprom13 = zext nneg i32 %add12 to i64
  %arrayidx14 = getelementptr inbounds nuw float, ptr %b, i64 %idxprom13
  %5 = load float, ptr %arrayidx14, align 4, !tbaa !7
  store float %5, ptr %arrayidx18, align 4, !tbaa !7
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  br label %for.body22

for.cond.cleanup21:                               ; preds = %for.body22
  tail call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  %add34 = add nuw nsw i32 %base.064, 8
  %cmp = icmp slt i32 %add34, %n
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !llvm.loop !9

for.body22:                                       ; preds = %for.body, %for.body22
  %i.061 = phi i32 [ 0, %for.body ], [ %inc, %for.body22 ]
  %sum.160 = phi float [ %sum.063, %for.body ], [ %add32, %for.body22 ]
  %idxprom25 = zext nneg i32 %i.061 to i64
  %arrayidx26 = getelementptr inbounds nuw float, ptr %arrayidx7, i64 %idxprom25
  %6 = load float, ptr %arrayidx26, align 4, !tbaa !7
  %gep = getelementptr inbounds nuw [8 x float], ptr %invariant.gep, i64 %idxprom25
  %7 = load float, ptr %gep, align 4, !tbaa !7
  %mul31 = fmul contract float %6, %7
  %add32 = fadd contract float %sum.160, %mul31
  %inc = add nuw nsw i32 %i.061, 1
  %exitcond.not = icmp eq i32 %inc, 8
  br i1 %exitcond.not, label %for.cond.cleanup21, label %for.body22, !llvm.loop !12
}

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 1024) i32 @llvm.nvvm.read.ptx.sreg.tid.y() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 2147483647) i32 @llvm.nvvm.read.ptx.sreg.ctaid.x() #1

; Function Attrs: mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare noundef range(i32 0, 65535) i32 @llvm.nvvm.read.ptx.sreg.ctaid.y() #1

; Function Attrs: convergent nocallback nounwind
declare void @llvm.nvvm.barrier.cta.sync.aligned.all(i32) #2

attributes #0 = { convergent mustprogress noinline norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="sm_75" "target-features"="+ptx42,+ptx75,+sm_75" "uniform-work-group-size"="true" }
attributes #1 = { mustprogress nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { convergent nocallback nounwind }

!llvm.module.flags = !{!0, !1, !2}
!llvm.errno.tbaa = !{!3}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 4, !"nvvm-reflect-ftz", i32 0}
!2 = !{i32 7, !"frame-pointer", i32 2}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C++ TBAA"}
!7 = !{!8, !8, i64 0}
!8 = !{!"float", !5, i64 0}
!9 = distinct !{!9, !10, !11}
!10 = !{!"llvm.loop.mustprogress"}
!11 = !{!"llvm.loop.unroll.disable"}
!12 = distinct !{!12, !10, !11}

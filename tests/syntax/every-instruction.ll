; Each instruction and each kind of global prints as text that LLVM accepts.
; RUN: --mtriple=hexagon --stop-before=retarget
; HAS: %sum = add nuw nsw i32 %i, -1
; HAS: declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
; LACKS: !tbaa
; TOOL: llvm-as %s -o %t
target datalayout = "e-p:32:32-i64:64"
module asm ".set answer, 42"

%pair = type { i8, [2 x float] }
$group = comdat any

@0 = private unnamed_addr constant [3 x i8] c"%d\00", align 1
@"a table" = linkonce_odr hidden global %pair { i8 1, [2 x float] [float 0.5, float undef] }, comdat($group), section ".fast"
@tile = external thread_local(initialexec) addrspace(3) global [0 x i32]
@distance = global i32 sub (i32 ptrtoint (ptr @0 to i32), i32 ptrtoint (ptr @distance to i32))
@second = alias float, getelementptr inbounds (%pair, ptr @"a table", i32 0, i32 1, i32 1)

declare !note !0 i32 @printf(ptr noundef readonly captures(none), ...) #0

define dso_local fastcc signext i8 @all(i32 %i, float %x, ptr noalias %p, ptr byval(%pair) align 4 %s, <2 x i16> %v) #0 {
entry:
  %slot = alloca %pair, i32 %i, align 16
  %sum = add nuw nsw i32 %i, -1
  %half = ashr exact i32 %sum, 1
  %wide = zext nneg i32 %half to i100
  %minus = fneg fast float %x
  %less = fcmp nnan olt float %minus, 0x7FF0000000000000
  %same = icmp samesign ult ptr %p, null
  %pick = select ninf i1 %less, float %x, float 2.5
  %fixed = freeze float %pick
  %field = getelementptr inbounds nuw %pair, ptr %s, i32 0, i32 1, i32 %i
  %fields = getelementptr i8, ptr %p, <2 x i16> %v
  %old = load atomic volatile i32, ptr %p syncscope("workgroup") acquire, align 4, !tbaa !0
  %kept = load float, ptr %field, !invariant.load !{}, !nontemporal !{i32 1}
  store i32 %old, ptr addrspace(3) @tile
  %most = atomicrmw fmax ptr %p, float %kept monotonic
  %swap = cmpxchg weak ptr %p, i32 0, i32 %i release monotonic
  fence syncscope("singlethread") seq_cst
  %did = extractvalue { i32, i1 } %swap, 1
  %both = insertvalue %pair poison, float %x, 1, 0
  %lane = extractelement <2 x i16> %v, i32 %i
  %more = insertelement <2 x i16> splat (i16 7), i16 %lane, i64 0
  %mixed = shufflevector <2 x i16> %v, <2 x i16> %more, <3 x i32> <i32 3, i32 poison, i32 0>
  %flat = addrspacecast ptr addrspace(3) @tile to ptr
  %next = va_arg ptr %p, double
  %count = tail call i32 (ptr, ...) @printf(ptr @0, double %next) #0
  %echo = call i32 asm sideeffect "$0 = $1", "=r,r"(i32 %count)
  %carry = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %i, i32 %echo)
  %zeros = call i32 @llvm.ctlz.i32(i32 %i, i1 true)
  %root = call afn float @llvm.sqrt.f32(float %x)
  call void @llvm.memset.p0.i32(ptr align 16 %slot, i8 0, i32 12, i1 false)
  switch i32 %zeros, label %jump [ i32 0, label %done i32 1, label %done ]
jump:
  indirectbr ptr blockaddress(@all, %fork), [label %fork]
fork:
  br i1 %did, label %done, label %never
never:
  unreachable
done:
  %result = phi i8 [ 1, %entry ], [ 1, %entry ], [ 2, %fork ]
  ret i8 %result
}

attributes #0 = { nounwind convergent memory(argmem: read) uwtable(sync) "frame-pointer"="all" }
!0 = !{!"note", i32 1}

; ---- expected ----
; $ --mtriple=hexagon --stop-before=retarget
; target datalayout = "e-p:32:32-i64:64"
; module asm ".set answer, 42"
;
; %pair = type { i8, [2 x float] }
;
; @0 = private constant [3 x i8] c"%d\00", align 1
; @"a table" = linkonce_odr hidden global %pair { i8 1, [2 x float] [float 5.000000e-01, float undef] }, section ".fast"
; @tile = external thread_local addrspace(3) global [0 x i32]
; @distance = global i32 sub (i32 ptrtoint (ptr @0 to i32), i32 ptrtoint (ptr @distance to i32))
; @second = alias float, getelementptr inbounds (%pair, ptr @"a table", i32 0, i32 1, i32 1)
; declare !note !0 i32 @printf(ptr captures(none) readonly, ...) convergent memory(read) "frame-pointer"="all"
;
; define signext i8 @all(i32 %i, float %x, ptr noalias %p, ptr byval(%pair) align 4 %s, <2 x i16> %v) convergent memory(read) "frame-pointer"="all" {
; entry:
;   %slot = alloca %pair, i32 %i, align 16
;   %sum = add nuw nsw i32 %i, -1
;   %half = ashr exact i32 %sum, 1
;   %wide = zext nneg i32 %half to i100
;   %minus = fneg fast float %x
;   %less = fcmp nnan olt float %minus, 0x7FF0000000000000
;   %same = icmp samesign ult ptr %p, null
;   %pick = select ninf i1 %less, float %x, float 2.500000e+00
;   %fixed = freeze float %pick
;   %field = getelementptr inbounds nuw %pair, ptr %s, i32 0, i32 1, i32 %i
;   %fields = getelementptr i8, ptr %p, <2 x i16> %v
;   %old = load atomic volatile i32, ptr %p syncscope("workgroup") acquire, align 4
;   %kept = load float, ptr %field, align 4, !invariant.load !{}, !nontemporal !{i32 1}
;   store i32 %old, ptr addrspace(3) @tile, align 4
;   %most = atomicrmw fmax ptr %p, float %kept monotonic, align 4
;   %swap = cmpxchg weak ptr %p, i32 0, i32 %i release monotonic, align 4
;   fence syncscope("singlethread") seq_cst
;   %did = extractvalue { i32, i1 } %swap, 1
;   %both = insertvalue %pair poison, float %x, 1, 0
;   %lane = extractelement <2 x i16> %v, i32 %i
;   %more = insertelement <2 x i16> splat (i16 7), i16 %lane, i64 0
;   %mixed = shufflevector <2 x i16> %v, <2 x i16> %more, <3 x i32> <i32 3, i32 poison, i32 0>
;   %flat = addrspacecast ptr addrspace(3) @tile to ptr
;   %next = va_arg ptr %p, double
;   %count = tail call i32 (ptr, ...) @printf(ptr @0, double %next)
;   %echo = call i32 asm sideeffect "$0 = $1", "=r,r"(i32 %count)
;   %carry = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %i, i32 %echo)
;   %zeros = call i32 @llvm.ctlz.i32(i32 %i, i1 true)
;   %root = call afn float @llvm.sqrt.f32(float %x)
;   call void @llvm.memset.p0.i32(ptr align 16 %slot, i8 0, i32 12, i1 false)
;   switch i32 %zeros, label %jump [
;     i32 0, label %done
;     i32 1, label %done
;   ]
;
; jump:
;   indirectbr ptr blockaddress(@all, %fork), [label %fork]
;
; fork:
;   br i1 %did, label %done, label %never
;
; never:
;   unreachable
;
; done:
;   %result = phi i8 [ 1, %entry ], [ 1, %entry ], [ 2, %fork ]
;   ret i8 %result
; }
;
; declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
; declare i32 @llvm.ctlz.i32(i32, i1)
; declare float @llvm.sqrt.f32(float)
; declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
;
; !0 = !{!"note", i32 1}

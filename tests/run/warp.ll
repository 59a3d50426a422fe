; Shuffles, votes, a counting barrier and a spin lock all need the work-items to take turns.
; CHECK: run --mtriple=nvptx64 --mcpu=sm_75 --entry=warp --group-size=4 --args=[0*4],[0*4],[0*4] --check-passes
; HAS: {"type":"i32","buffer":[10,0,30,20]}
; HAS: {"type":"i32","buffer":[12,12,12,12]}
; HAS: {"type":"i32","buffer":[2,2,2,2]}
; CHECK: run --mtriple=nvptx64 --mcpu=sm_75 --entry=relay --group-size=2 --args=[0,0] --check-passes
; HAS: {"type":"i32","buffer":[1,7]}

declare i32 @llvm.nvvm.read.ptx.sreg.laneid()
declare i32 @llvm.nvvm.shfl.sync.bfly.i32(i32, i32, i32, i32)
declare i32 @llvm.nvvm.vote.ballot.sync(i32, i1)
declare i32 @llvm.nvvm.barrier0.popc(i32)
declare i32 @llvm.nvvm.mul24.ui(i32, i32)

define ptx_kernel void @warp(ptr %swapped, ptr %ballots, ptr %counts) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %value = call i32 @llvm.nvvm.mul24.ui(i32 %lane, i32 16777226)
  %other = call i32 @llvm.nvvm.shfl.sync.bfly.i32(i32 15, i32 %value, i32 1, i32 31)
  %upper = icmp ugt i32 %lane, 1
  %ballot = call i32 @llvm.nvvm.vote.ballot.sync(i32 15, i1 %upper)
  %odd = call i32 asm "and.b32 $0, $1, 1;", "=r,r"(i32 %lane)
  %count = call i32 @llvm.nvvm.barrier0.popc(i32 %odd)
  %a = getelementptr i32, ptr %swapped, i32 %lane
  %b = getelementptr i32, ptr %ballots, i32 %lane
  %c = getelementptr i32, ptr %counts, i32 %lane
  store i32 %other, ptr %a
  store i32 %ballot, ptr %b
  store i32 %count, ptr %c
  ret void
}

define ptx_kernel void @relay(ptr %flag) {
  %lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %first = icmp eq i32 %lane, 0
  br i1 %first, label %spin, label %signal
spin:
  %seen = load atomic i32, ptr %flag acquire, align 4
  %unset = icmp eq i32 %seen, 0
  br i1 %unset, label %spin, label %answer
answer:
  %result = getelementptr i32, ptr %flag, i32 1
  store i32 7, ptr %result
  ret void
signal:
  store atomic i32 1, ptr %flag release, align 4
  ret void
}

; RUN: --mtriple=spirv --explain=structurizer
; HAS: OpLoopMerge
; CHECK: --mtriple=spirv
; TOOL: spirv-as --target-env spv1.5 %s -o %t
; TOOL: spirv-val %t

define i32 @search(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [1, %entry], [%next, %latch]
  %rest = urem i32 %n, %i
  %divides = icmp eq i32 %rest, 3
  br i1 %divides, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = phi i32 [%i, %loop], [0, %latch]
  ret i32 %r
}

; ---- expected ----
; $ --mtriple=spirv --explain=structurizer
; ; *** structurizer on @search ***
;  bb.0.entry:
;    %0:i32 = OpFunctionParameter
; -  OpBranch %bb.1
; +  OpBranch %bb.4
; +bb.4:
; +  %10:i32 = PHI i32 1, %bb.0, %4, %bb.5
; +  OpLoopMerge %bb.3, %bb.5
; +  OpBranch %bb.1
;  bb.1.loop:
; -  %1:i32 = PHI i32 1, %bb.0, %4, %bb.2
; -  %2:i32 = OpUMod %0, %1
; +  %2:i32 = OpUMod %0, %10
;    %3:i1 = OpIEqual %2, i32 3
;    OpBranchConditional %3, %bb.3, %bb.2
;  bb.2.latch:
; -  %4:i32 = OpIAdd %1, i32 1
; +  %4:i32 = OpIAdd %10, i32 1
;    %5:i1 = OpULessThan %4, %0
; -  OpBranchConditional %5, %bb.1, %bb.3
; +  OpBranchConditional %5, %bb.6, %bb.3
; +bb.6:
; +  OpBranch %bb.5
; +bb.5:
; +  OpBranch %bb.4
;  bb.3.done:
; -  %6:i32 = PHI %1, %bb.1, i32 0, %bb.2
; +  %9:i32 = PHI %10, %bb.1, i32 0, %bb.2
; -  OpReturnValue %6
; +  OpReturnValue %9
;  }
; applied through-slot: While the edges change, a value that crosses them waits in a slot.
; applied structured-loop: The loop at %bb.1 now repeats only from %bb.5 and ends only at %bb.3.
; applied structured-branch: The branch of %bb.1 only ends the loop or its trip, or goes on.
; applied structured-branch: The branch of %bb.2 only ends the loop or its trip, or goes on.
; applied through-slot: While the edges change, a value that crosses them waits in a slot.
; applied promote-slot: each load takes the value last stored, or a phi of several, for %7, %8
; applied declare-construct: A header names the block where its construct ends.

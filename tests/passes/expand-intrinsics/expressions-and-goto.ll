; RUN: --mtriple=nvptx64 --run-pass=expand-intrinsics --explain=expand-intrinsics
; HAS: a constant expression becomes instructions
; HAS: the branch to an address becomes a switch
; CHECK: run --mtriple=hexagon --at=dce --entry=f --args=0
; HAS: "value":20},
; CHECK: run --mtriple=hexagon --at=dce --entry=f --args=1
; HAS: "value":7},

@labels = constant [2 x ptr] [ptr blockaddress(@f, %read), ptr blockaddress(@f, %seven)]
@words = global [2 x i32] [i32 10, i32 20]

define i32 @f(i32 %i) {
  %slot = getelementptr ptr, ptr @labels, i32 %i
  %label = load ptr, ptr %slot
  indirectbr ptr %label, [label %seven, label %read]
read:
  %v = load i32, ptr getelementptr (i8, ptr @words, i32 4)
  ret i32 %v
seven:
  ret i32 7
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=expand-intrinsics --explain=expand-intrinsics
; ; *** expand-intrinsics on the globals ***
;  target datalayout = "e-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"
;  target triple = "nvptx64-nvidia-cuda"
; -@labels = constant [2 x ptr] [ptr blockaddress(@f, %read), ptr blockaddress(@f, %seven)]
; +@labels = constant [2 x ptr] [ptr inttoptr (i64 1 to ptr), ptr inttoptr (i64 2 to ptr)]
;  @words = global [2 x i32] [i32 10, i32 20]
; applied computed-goto: the addresses of blocks in initialisers become numbers
; ; *** expand-intrinsics on @f ***
;    %slot = getelementptr ptr, ptr @labels, i32 %i
;    %label = load ptr, ptr %slot, align 8
; +  %t.4 = ptrtoint ptr %label to i32
; -  indirectbr ptr %label, [label %seven, label %read]
; +  switch i32 %t.4, label %seven [ i32 1, label %read ]
;  read:
; +  %t.5 = getelementptr i8, ptr @words, i32 4
; -  %v = load i32, ptr getelementptr (i8, ptr @words, i32 4), align 4
; +  %v = load i32, ptr %t.5, align 4
;    ret i32 %v
;  seven:
; applied computed-goto: the branch to an address becomes a switch on the block's number
; applied constant-expression: a constant expression becomes instructions, which later passes can work on

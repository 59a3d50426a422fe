; Each fault stops the run with a message at its instruction, before selection and after it.
; RUN: run --mtriple=hexagon --at=input --entry=divide --args=7,0
; HAS: error: division by zero
; RUN: run --mtriple=nvptx64 --at=input --entry=divide --args=-2147483648,-1
; HAS: error: division overflow
; CHECK: run --mtriple=hexagon --entry=divide --args=7,0
; HAS: error: division by zero
; HAS: %quotient = sdiv
; RUN: run --mtriple=nvptx64 --at=input --entry=read --args=[1,2],8
; HAS: error: out-of-bounds 4-byte read at offset 8 of argument 0, which has 8 bytes
; CHECK: run --mtriple=nvptx64 --entry=read --args=[1,2],-4
; HAS: error: out-of-bounds 4-byte read at offset -4 of argument 0
; CHECK: run --mtriple=spirv64 --entry=read --args=[1,2],2
; HAS: error: misaligned 4-byte read at offset 2 of argument 0
; CHECK: run --mtriple=hexagon --entry=read --args=0,0
; HAS: error: 4-byte read through a null pointer
; CHECK: run --mtriple=hexagon --entry=overwrite
; HAS: error: 4-byte write at offset 0 of @limit, which is constant
; CHECK: run --mtriple=hexagon --at=input --entry=never
; HAS: error: control reached `unreachable`
; CHECK: run --mtriple=hexagon --entry=missing
; HAS: error: unknown external: `elsewhere` is declared but not defined
; CHECK: run --mtriple=hexagon --entry=stale
; HAS: error: 1-byte read at offset 0 of a heap block, which was freed
; CHECK: run --mtriple=nvptx64 --entry=endless --max-steps=1000
; HAS: error: the program did not end within the limit of 1000 steps
; CHECK: run --mtriple=hexagon --at=input --entry=bottomless
; HAS: error: stack overflow
; CHECK: run --mtriple=hexagon --at=input --entry=greedy --args=2000000000
; HAS: error: out of memory
; CHECK: run --mtriple=nvptx64 --entry=split --group-size=4
; HAS: error: only 3 of the group's 4 work-items reach this barrier (in work-item 1 of group 0)
; CHECK: run --mtriple=hexagon --entry=split --group-size=4
; HAS: error: only 3 of the group's 4 work-items reach this barrier

@limit = constant i32 10

declare void @elsewhere()
declare ptr @malloc(i32)
declare void @free(ptr)
declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare void @llvm.nvvm.barrier0()

define i32 @divide(i32 %a, i32 %b) {
  %quotient = sdiv i32 %a, %b
  ret i32 %quotient
}

define i32 @read(ptr %buffer, i32 %offset) {
  %address = getelementptr i8, ptr %buffer, i32 %offset
  %word = load i32, ptr %address, align 4
  ret i32 %word
}

define void @overwrite() {
  store volatile i32 0, ptr @limit
  ret void
}

define void @never() {
  unreachable
}

define void @missing() {
  call void @elsewhere()
  ret void
}

define i8 @stale() {
  %block = call ptr @malloc(i32 4)
  call void @free(ptr %block)
  %byte = load i8, ptr %block
  ret i8 %byte
}

define void @endless() {
  br label %again
again:
  br label %again
}

define void @bottomless() {
  call void @bottomless()
  ret void
}

define void @greedy(i32 %size) {
  %block = call ptr @malloc(i32 %size)
  ret void
}

define void @split() {
  %id = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %done, label %wait
wait:
  call void @llvm.nvvm.barrier0()
  br label %done
done:
  ret void
}

; ---- expected ----
; $ run --mtriple=hexagon --at=input --entry=divide --args=7,0
; error: division by zero
;   --> faults.ll:45:3
;    |
; 45 |   %quotient = sdiv i32 %a, %b
;    |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1
; $ run --mtriple=nvptx64 --at=input --entry=divide --args=-2147483648,-1
; error: division overflow: the smallest integer divided by -1
;   --> faults.ll:45:3
;    |
; 45 |   %quotient = sdiv i32 %a, %b
;    |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1
; $ run --mtriple=nvptx64 --at=input --entry=read --args=[1,2],8
; error: out-of-bounds 4-byte read at offset 8 of argument 0, which has 8 bytes
;   --> faults.ll:51:3
;    |
; 51 |   %word = load i32, ptr %address, align 4
;    |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1

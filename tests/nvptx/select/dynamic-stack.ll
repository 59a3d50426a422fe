; CHECK: --mtriple=nvptx64
; HAS: alloca.u64
; TOOL: ptxas -arch=sm_75 -c %s -o %t
; RUN: --mtriple=nvptx64 --mattr=+ptx63
; HAS: error: a stack object of variable size needs sm_52 and PTX 7.3
declare void @use(ptr)

define void @scratch(i32 %n) {
  %top = call ptr @llvm.stacksave()
  %array = alloca double, i32 %n, align 32
  call void @use(ptr %array)
  call void @llvm.stackrestore(ptr %top)
  ret void
}

; ---- expected ----
; $ --mtriple=nvptx64 --mattr=+ptx63
; error: a stack object of variable size needs sm_52 and PTX 7.3
;   --> dynamic-stack.ll:12:3
;    |
; 12 |   call void @llvm.stackrestore(ptr %top)
;    |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
;    |
;    = help: use at least `--mcpu=sm_52 --mattr=+ptx73`
; exit status 1

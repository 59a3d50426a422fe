; CHECK: --mtriple=nvptx64 --stop-after=nvvm-reflect
; HAS: store i32 1, ptr %flush
; HAS: store i32 0, ptr %mine
; CHECK: --mtriple=nvptx64 --stop-after=nvvm-reflect --nvvm-reflect-add=MINE=7,__CUDA_FTZ=0
; HAS: store i32 0, ptr %flush
; HAS: store i32 7, ptr %mine
@ftz = private constant [11 x i8] c"__CUDA_FTZ\00"
@name = private constant [5 x i8] c"MINE\00"
declare i32 @__nvvm_reflect(ptr)

define void @ask(ptr %flush, ptr %mine) {
  %a = call i32 @__nvvm_reflect(ptr @ftz)
  store i32 %a, ptr %flush
  %b = call i32 @__nvvm_reflect(ptr @name)
  store i32 %b, ptr %mine
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}

; RUN: --mtriple=spirv64 --explain=spirv-printf
; HAS: @format.format
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

; CHECK: --mtriple=spirv64
; HAS: OpExtInst
; LACKS: OpFunctionCall
; CHECK: run --mtriple=spirv64 --check-passes --entry=greet --args=3
; HAS: 3 stairs

target triple = "x86_64-unknown-linux-gnu"

@format = private constant [7 x i8] c"%d %s\0A\00"
@noun = private constant [7 x i8] c"stairs\00"

define void @greet(i32 %n) {
  %count = call i32 (ptr, ...) @printf(ptr @format, i32 %n, ptr @noun)
  ret void
}

declare i32 @printf(ptr, ...)

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-printf
; ; *** spirv-printf on the globals ***
;  @format = private addrspace(1) constant [7 x i8] c"%d %s\0A\00"
;  @noun = private addrspace(1) constant [7 x i8] c"stairs\00"
; -declare i32 @printf(ptr addrspace(4), ...)
; +declare i32 @printf(ptr addrspace(2), ...)
; +@format.format = private addrspace(2) constant [7 x i8] c"%d %s\0A\00"
; +@noun.format = private addrspace(2) constant [7 x i8] c"stairs\00"
; applied constant-string: OpenCL's printf reads its strings from constant memory.
; applied constant-string: OpenCL's printf reads its strings from constant memory.
; ; *** spirv-printf on @greet ***
;  define void @greet(i32 %n) {
;  0:
; -  %count = call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) addrspacecast (ptr addrspace(1) @format to ptr addrspace(4)), i32 %n, ptr addrspace(4) addrspacecast (ptr addrspace(1) @noun to ptr addrspace(4)))
; +  %count = call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format.format, i32 %n, ptr addrspace(2) @noun.format)
;    ret void
;  }
; applied constant-string: OpenCL's printf reads its strings from constant memory.

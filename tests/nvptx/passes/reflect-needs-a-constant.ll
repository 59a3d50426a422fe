; RUN: --mtriple=nvptx64
; HAS: error: `__nvvm_reflect` takes one constant string
declare i32 @__nvvm_reflect(ptr)

define i32 @ask(ptr %name) {
  %answer = call i32 @__nvvm_reflect(ptr %name)
  ret i32 %answer
}

; ---- expected ----
; $ --mtriple=nvptx64
; error: `__nvvm_reflect` takes one constant string and gives an integer
;  --> reflect-needs-a-constant.ll:6:3
;   |
; 6 |   %answer = call i32 @__nvvm_reflect(ptr %name)
;   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1

; %b loses nothing, so %a must lose its nsw. Neither arm dominates the other.
; RUN: --mtriple=nvptx64 --run-pass=early-cse --explain=early-cse
; HAS: %b is the same as %a
; HAS: %same is simply %a
; HAS: + %a = add i32 %x, %y
; LACKS: %second is the same

define i32 @f(i32 %x, i32 %y, i1 %c) {
  %a = add nsw i32 %x, %y
  %b = add i32 %y, %x
  %same = mul i32 %b, 1
  br i1 %c, label %left, label %right
left:
  %first = xor i32 %same, 5
  ret i32 %first
right:
  %second = xor i32 %same, 5
  br i1 true, label %exit, label %never
never:
  ret i32 0
exit:
  ret i32 %second
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=early-cse --explain=early-cse
; ; *** early-cse on @f ***
;  define i32 @f(i32 %x, i32 %y, i1 %c) {
;  0:
; -  %a = add nsw i32 %x, %y
; +  %a = add i32 %x, %y
; -  %b = add i32 %y, %x
; -  %same = mul i32 %b, 1
;    br i1 %c, label %left, label %right
;  left:
; -  %first = xor i32 %same, 5
; +  %first = xor i32 %a, 5
;    ret i32 %first
;  right:
; -  %second = xor i32 %same, 5
; +  %second = xor i32 %a, 5
; -  br i1 true, label %exit, label %never
; +  br label %exit
; -never:
; -  ret i32 0
;  exit:
;    ret i32 %second
; applied reuse-value: %b is the same as %a
; applied simplify: %same is simply %a
; applied constant-branch: the condition is constant, so the branch always goes to %exit

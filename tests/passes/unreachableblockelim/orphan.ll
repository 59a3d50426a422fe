; The dead loop goes, and the phi loses its entry. Every block of @whole is reached.
; RUN: --mtriple=nvptx64 --run-pass=unreachableblockelim --explain=unreachableblockelim
; HAS: no path from the entry leads to %orphan
; LACKS: %body

define i32 @f(i1 %c) {
entry:
  br label %exit
orphan:
  %x = add i32 %x, 1
  br i1 %c, label %orphan, label %exit
exit:
  %r = phi i32 [ 0, %entry ], [ %x, %orphan ]
  ret i32 %r
}

define void @whole() {
  br label %body
body:
  ret void
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=unreachableblockelim --explain=unreachableblockelim
; ; *** unreachableblockelim on @f ***
;  entry:
;    br label %exit
; -orphan:
; -  %x = add i32 %x, 1
; -  br i1 %c, label %orphan, label %exit
;  exit:
; -  %r = phi i32 [ 0, %entry ], [ %x, %orphan ]
; -  ret i32 %r
; +  ret i32 0
;  }
; applied unreachable-block: no path from the entry leads to %orphan

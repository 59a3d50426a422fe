; A row times a column. Hexagon counts trips in hardware, so it keeps the counter.
; RUN: --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; HAS: %in.row moves by 4 bytes
; HAS: %i only ended the loop
; CHECK: --mtriple=hexagon --run-pass=loop-reduce --explain=loop-reduce
; HAS: %in.column moves by
; LACKS: only ended the loop
; CHECK: run --mtriple=nvptx64 --at=dce --check-passes --entry=dot --args=[1,2],[10,0,100,0],2
; HAS: "value":210},
; CHECK: run --mtriple=hexagon --at=dce --check-passes --entry=dot --args=[1,2],[10,0,100,0],2
; HAS: "value":210},

define i32 @dot(ptr %row, ptr %column, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
  %wide = zext nneg i32 %i to i64
  %in.row = getelementptr i32, ptr %row, i64 %wide
  %x = load i32, ptr %in.row, align 4
  %down = mul nsw i32 %i, %n
  %in.column = getelementptr i32, ptr %column, i32 %down
  %y = load i32, ptr %in.column, align 4
  %product = mul i32 %x, %y
  %total = add i32 %sum, %product
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %total
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=loop-reduce --explain=loop-reduce
; ; *** loop-reduce on @dot ***
;  define i32 @dot(ptr %row, ptr %column, i32 %n) {
;  entry:
; +  %t.17 = sext i32 %n to i64
; +  %t.18 = sext i32 %n to i64
; +  %t.19 = mul i64 %t.18, 4
; +  %t.22 = zext i32 %n to i64
; +  %t.23 = mul i64 %t.22, 4
; +  %t.24 = getelementptr i8, ptr %row, i64 %t.23
;    br label %loop
;  loop:
; -  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; +  %t.20 = phi ptr [ %column, %entry ], [ %t.21, %loop ]
; +  %t.15 = phi ptr [ %row, %entry ], [ %t.16, %loop ]
;    %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
; -  %wide = zext nneg i32 %i to i64
; -  %in.row = getelementptr i32, ptr %row, i64 %wide
; -  %x = load i32, ptr %in.row, align 4
; +  %x = load i32, ptr %t.15, align 4
; -  %down = mul nsw i32 %i, %n
; -  %in.column = getelementptr i32, ptr %column, i32 %down
; -  %y = load i32, ptr %in.column, align 4
; +  %y = load i32, ptr %t.20, align 4
;    %product = mul i32 %x, %y
;    %total = add i32 %sum, %product
; -  %next = add nuw nsw i32 %i, 1
; +  %t.16 = getelementptr i8, ptr %t.15, i64 4
; +  %t.21 = getelementptr i8, ptr %t.20, i64 %t.19
; -  %done = icmp eq i32 %next, %n
; +  %done = icmp eq ptr %t.16, %t.24
;    br i1 %done, label %exit, label %loop
;  exit:
; applied running-pointer: %in.row moves by 4 bytes on each trip, so %t.15 keeps it
; applied running-pointer: %in.column moves by %t.19 bytes on each trip, so %t.20 keeps it
; applied replace-counter: %i only ended the loop, which now ends when %t.16 reaches %t.24

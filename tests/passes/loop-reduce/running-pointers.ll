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
; +  %t.15 = sext i32 %n to i64
; +  %t.16 = mul i64 %t.15, 4
; +  %t.17 = getelementptr i8, ptr %row, i64 %t.16
; +  %t.20 = sext i32 %n to i64
; +  %t.21 = sext i32 %n to i64
; +  %t.22 = mul i64 %t.21, 4
;    br label %loop
;  loop:
; -  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
; +  %t.23 = phi ptr [ %column, %entry ], [ %t.24, %loop ]
; +  %t.18 = phi ptr [ %row, %entry ], [ %t.19, %loop ]
;    %sum = phi i32 [ 0, %entry ], [ %total, %loop ]
; -  %wide = zext nneg i32 %i to i64
; -  %in.row = getelementptr i32, ptr %row, i64 %wide
; -  %x = load i32, ptr %in.row, align 4
; +  %x = load i32, ptr %t.18, align 4
; -  %down = mul nsw i32 %i, %n
; -  %in.column = getelementptr i32, ptr %column, i32 %down
; -  %y = load i32, ptr %in.column, align 4
; +  %y = load i32, ptr %t.23, align 4
;    %product = mul i32 %x, %y
;    %total = add i32 %sum, %product
; -  %next = add nuw nsw i32 %i, 1
; +  %t.19 = getelementptr i8, ptr %t.18, i64 4
; +  %t.24 = getelementptr i8, ptr %t.23, i64 %t.22
; -  %done = icmp eq i32 %next, %n
; +  %done = icmp eq ptr %t.19, %t.17
;    br i1 %done, label %exit, label %loop
;  exit:
; applied running-pointer: %in.row moves by 4 bytes on each trip, so %t.18 keeps it
; applied running-pointer: %in.column moves by %t.22 bytes on each trip, so %t.23 keeps it
; applied replace-counter: %i only ended the loop, which now ends when %t.19 reaches %t.17

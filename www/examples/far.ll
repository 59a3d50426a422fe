; A conditional jump reaches 64 kB, and
; a hardware loop's set-up 256 bytes. The
; compiler must assume the worst of the
; inline assembly before this loop.

define void @far(ptr %port, i32 %n) {
entry:
  call void asm sideeffect "nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop; nop", ""()
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %i.next, %loop ]
  store volatile i32 %i, ptr %port
  %i.next = add nuw nsw i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %loop, label %done

done:
  ret void
}

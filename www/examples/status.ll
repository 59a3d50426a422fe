; A constant that needs no register of
; its own.

define i32 @try_store(ptr %p, i32 %x) {
entry:
  %bad = icmp slt i32 %x, 0
  br i1 %bad, label %fail, label %store

fail:
  store i32 0, ptr %p
  br label %done

store:
  store i32 %x, ptr %p
  br label %done

done:
  %status = phi i32 [ -1, %fail ], [ %x, %store ]
  ret i32 %status
}

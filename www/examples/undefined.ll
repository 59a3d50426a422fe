; The second argument is undefined, and
; so is the result on one path. Neither
; needs a register to hold it.

define i32 @maybe(i32 %x) {
entry:
  %wanted = icmp sgt i32 %x, 0
  br i1 %wanted, label %call, label %done

call:
  %r = call i32 @first(i32 %x, i32 undef)
  br label %done

done:
  %result = phi i32 [ %r, %call ], [ undef, %entry ]
  ret i32 %result
}

define i32 @first(i32 %x, i32 %unused) {
  ret i32 %x
}

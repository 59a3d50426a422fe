; A loop with two ways in. AMD IL has only
; nested if and while, so the graph has to
; be rebuilt.

define spir_kernel void @tangle(ptr addrspace(1) %out, i32 %n) {
entry:
  %bit = and i32 %n, 1
  %odd = icmp ne i32 %bit, 0
  br i1 %odd, label %triple, label %shrink

triple:
  %t = phi i32 [ %n, %entry ], [ %s.next, %shrink ]
  %t.next = mul i32 %t, 3
  br label %shrink

shrink:
  %s = phi i32 [ %n, %entry ], [ %t.next, %triple ]
  %s.next = sub i32 %s, 1
  %small = icmp ult i32 %s.next, 100
  br i1 %small, label %triple, label %done

done:
  store i32 %s.next, ptr addrspace(1) %out
  ret void
}

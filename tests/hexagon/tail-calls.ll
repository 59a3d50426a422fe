; A call in tail position becomes a jump, unless it has arguments on the stack or its result must be extended.
; CHECK: --mtriple=hexagon -o -
; HAS: jump near
; HAS: jumpr r28
; HAS: call many
; HAS: call narrow
; TOOL: llvm-mc -triple=hexagon -mcpu=hexagonv67 -filetype=obj %s -o %t

declare i32 @near(i32)
declare i32 @many(i64, i64, i64, i32)
declare i8 @narrow()

define i32 @either(ptr %f, i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %direct, label %indirect
direct:
  %a = tail call i32 @near(i32 1)
  br label %done
indirect:
  %b = tail call i32 %f(i32 %x)
  br label %done
done:
  %r = phi i32 [%a, %direct], [%b, %indirect]
  ret i32 %r
}

define i32 @stack() {
  %r = tail call i32 @many(i64 1, i64 2, i64 3, i32 4)
  ret i32 %r
}

define signext i8 @extends() {
  %r = tail call i8 @narrow()
  ret i8 %r
}

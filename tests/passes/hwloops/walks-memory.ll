; Nothing says that the pointer meets the end, but otherwise it would leave its object.
; CHECK: --mtriple=hexagon -o -
; HAS: loop0(
; HAS: ++#4)
; CHECK: run --mtriple=hexagon --entry=clear --args=[1,2,3,4],3 --check-passes
; HAS: [0,0,0,4]

define void @clear(ptr %start, i32 %n) {
entry:
  %end = getelementptr i32, ptr %start, i32 %n
  br label %loop
loop:
  %p = phi ptr [%start, %entry], [%next, %loop]
  %v = load i32, ptr %p
  %w = lshr i32 %v, 8
  store i32 %w, ptr %p
  %next = getelementptr i32, ptr %p, i32 1
  %more = icmp ne ptr %next, %end
  br i1 %more, label %loop, label %done
done:
  ret void
}

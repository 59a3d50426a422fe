; The forms of a launch and of its result, and what is said about a launch that does not fit.
; RUN: run --mtriple=hexagon --at=input --entry=sum --args=3,[10,20,30]
; HAS: "returned": {"type":"i32","value":60}
; HAS: {"function":"sum","block":"%loop","entered":3,"executed":24}
; CHECK: run --mtriple=hexagon --entry=copy '--launch={"args":[{"type":"u64","buffer":[0]},{"type":"u64","value":"18446744073709551615"},{"type":"f32","buffer":["nan",0.1,"-inf",-0.0]}]}'
; HAS: {"type":"u64","buffer":["18446744073709551615"]}
; HAS: {"type":"f32","buffer":["nan",0.1,"-inf",-0.0]}
; CHECK: run --mtriple=hexagon --entry=sum --args=4,[5*3,1]
; HAS: "value":16
; CHECK: run --mtriple=hexagon --entry=total
; HAS: error: the module defines no function `total`
; CHECK: run --mtriple=hexagon
; HAS: error: say which function to run
; CHECK: run --mtriple=hexagon --entry=sum --args=3
; HAS: error: `sum` takes 2 argument(s), but the launch has 1
; CHECK: run --mtriple=hexagon --entry=sum --args=1.5,[1]
; HAS: error: argument 0: `1.5` is not a value of type i32
; CHECK: run --mtriple=hexagon --entry=sum --args=[1],[1]
; HAS: error: argument 0: the parameter has type i32
; CHECK: run --mtriple=hexagon --entry=sum --args=1,u8[256]
; HAS: error: argument 1: `256` is not a value of type i8
; CHECK: run --mtriple=hexagon --entry=sum --args=1,[1] --group-size=64,64
; HAS: error: `group_size` must be
; CHECK: run --mtriple=hexagon '--launch={"entry":3}'
; HAS: error: bad launch

define i32 @sum(i32 %n, ptr %numbers) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %partial = phi i32 [ 0, %entry ], [ %total, %loop ]
  %address = getelementptr i32, ptr %numbers, i32 %i
  %number = load i32, ptr %address
  %total = add i32 %partial, %number
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %total
}

define void @copy(ptr %to, i64 %value, ptr %untouched) {
  store i64 %value, ptr %to
  ret void
}

; ---- expected ----
; $ run --mtriple=hexagon --at=input --entry=sum --args=3,[10,20,30]
; {
;   "args": [
;     {"type":"i32","value":3},
;     {"type":"i32","buffer":[10,20,30]}
;   ],
;   "returned": {"type":"i32","value":60},
;   "executed": 27,
;   "blocks": [
;     {"function":"sum","block":"%entry","entered":1,"executed":2},
;     {"function":"sum","block":"%loop","entered":3,"executed":24},
;     {"function":"sum","block":"%done","entered":1,"executed":1}
;   ]
; }

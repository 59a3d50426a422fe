; A flag of one bit in memory, and globals
; that name each other before they are
; defined.

@current = global ptr @switch.entry
@switch.entry = internal global ptr @lit
@lit = global i1 true

define i32 @toggle() {
entry:
  %entry.p = load ptr, ptr @current
  %flag.p = load ptr, ptr %entry.p
  %was = load i1, ptr %flag.p
  %now = xor i1 %was, true
  store i1 %now, ptr %flag.p
  %result = select i1 %was, i32 10, i32 20
  ret i32 %result
}

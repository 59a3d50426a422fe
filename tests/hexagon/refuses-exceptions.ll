; A handler that catches would never run.
; CHECK: --mtriple=hexagon -o -
; HAS: error: exception handling is not supported

declare void @g()
declare i32 @personality(...)

define i32 @f() personality ptr @personality {
  invoke void @g() to label %done unwind label %handler
done:
  ret i32 0
handler:
  %caught = landingpad { ptr, i32 } catch ptr null
  ret i32 1
}

; An ordinary C program prints the same at every step, however its target passes variadic arguments.
; CHECK: run --mtriple=hexagon --check-passes
; HAS: "printed": "[-42|007|ff  |+5|-9000000000|A|hel|3.14|1.000000e+05|0.0001|1e+06|0x1.8p+1|%]\nhello\n5 8\n"
; CHECK: run --mtriple=nvptx64 --check-passes
; HAS: "printed": "[-42|007|ff  |+5|-9000000000|A|hel|3.14|1.000000e+05|0.0001|1e+06|0x1.8p+1|%]\nhello\n5 8\n"

@format = constant [55 x i8] c"[%d|%03u|%-4x|%+i|%lld|%c|%.3s|%.2f|%e|%g|%g|%a|%%]\0A\00\00\00"
@pair = constant [7 x i8] c"%d %g\0A\00"
@hello = constant [6 x i8] c"hello\00"

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)
declare ptr @strcpy(ptr, ptr)
declare i32 @strlen(ptr)
declare double @hypot(double, double)

define i32 @main() {
  %copy = alloca [6 x i8]
  call i32 (ptr, ...) @printf(ptr @format, i32 -42, i32 7, i32 255, i32 5, i64 -9000000000, i32 65, ptr @hello, double 3.14159, double 1.0e5, double 1.0e-4, double 1.0e6, double 3.0)
  call ptr @strcpy(ptr %copy, ptr @hello)
  call i32 @puts(ptr %copy)
  %length = call i32 @strlen(ptr %copy)
  %side = call double @hypot(double 8.0, double 0.0)
  call i32 (ptr, ...) @printf(ptr @pair, i32 %length, double %side)
  ret i32 0
}

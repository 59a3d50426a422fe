; A word, a pair and a byte at indices that only the run knows, in the indexed array and in emulated memory.
; CHECK: --mtriple=amdil
; HAS: mov r1011, x1[r1007.x]
; HAS: mov x1[r1007.x], r1011
; HAS: mov x1[1]._y__,
; CHECK: --mtriple=amdil --mattr=+debug
; HAS: r1018.x
; HAS: uav_arena_store_id(8)_size(byte)
; LACKS: x1[
; CHECK: run --mtriple=amdil --entry=f --args=1,2 --check-passes
; HAS: 21474902026
; CHECK: run --mtriple=amdil --mattr=+debug --entry=f --args=1,2 --check-passes
; HAS: 21474902026
; CHECK: run --mtriple=amdil --mcpu=rv710 --mattr=+debug --entry=f --args=1,2 --check-passes
; HAS: 21474902026

define i64 @f(i32 %i, i32 %j) {
  %array = alloca [4 x i64], align 16
  %second = getelementptr i32, ptr %array, i32 1
  store volatile i32 3, ptr %second, align 4
  %pair = getelementptr i64, ptr %array, i32 %i
  store volatile i64 21474836487, ptr %pair, align 8
  %byte = getelementptr i8, ptr %pair, i32 %j
  store volatile i8 1, ptr %byte
  %whole = load volatile i64, ptr %pair, align 8
  %place = getelementptr i32, ptr %array, i32 %i
  %word = load volatile i32, ptr %place, align 4
  %wide = zext i32 %word to i64
  %sum = add i64 %whole, %wide
  ret i64 %sum
}

; The count is taken modulo 65 without a 128-bit division. All 65 bits set leave 31.
; CHECK: run --mtriple=spirv64 --args=-1 --check-passes
; HAS: "returned": {"type":"i64","value":"2147483648"}
; CHECK: run --mtriple=nvptx64 --args=-1 --check-passes

define i64 @f(i64 %n) {
  %count = sext i64 %n to i65
  %shifted = call i65 @llvm.fshl.i65(i65 1, i65 0, i65 %count)
  %low = trunc i65 %shifted to i64
  ret i64 %low
}

declare i65 @llvm.fshl.i65(i65, i65, i65)

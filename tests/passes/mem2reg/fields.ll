; A struct that is filled, copied and read by field, and a union whose accesses overlap.
; RUN: --mtriple=nvptx64 --run-pass=mem2reg --explain=mem2reg
; HAS: %a is only reached at constant offsets
; CHECK: --mtriple=nvptx64 --stop-after=mem2reg
; LACKS: alloca
; CHECK: run --mtriple=nvptx64 --at=mem2reg --check-passes --entry=copy --args=5
; HAS: "value":16843014},
; CHECK: run --mtriple=nvptx64 --at=mem2reg --check-passes --entry=overlay --args=7
; HAS: "value":67569411},

%pair = type { i32, i32 }

define i32 @copy(i32 %x) {
  %a = alloca %pair, align 4
  %b = alloca %pair, align 4
  call void @llvm.memset.p0.i32(ptr align 4 %a, i8 1, i32 8, i1 false)
  store i32 %x, ptr %a, align 4
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %b, ptr align 4 %a, i32 8, i1 false)
  %both = load %pair, ptr %b, align 4
  %first = extractvalue %pair %both, 0
  %second = extractvalue %pair %both, 1
  %sum = add i32 %first, %second
  ret i32 %sum
}

define i32 @overlay(i8 %x) {
  %u = alloca i32, align 4
  store i32 67240195, ptr %u, align 4
  %one = getelementptr i8, ptr %u, i32 1
  store i8 %x, ptr %one, align 1
  %two = getelementptr i8, ptr %u, i32 2
  call void @llvm.memmove.p0.p0.i32(ptr %two, ptr %one, i32 1, i1 false)
  %r = load i32, ptr %u, align 4
  ret i32 %r
}

; ---- expected ----
; $ --mtriple=nvptx64 --run-pass=mem2reg --explain=mem2reg
; ; *** mem2reg on @copy ***
;  define i32 @copy(i32 %x) {
;  0:
; -  %a = alloca %pair, align 4
; -  %b = alloca %pair, align 4
; -  call void @llvm.memset.p0.i32(ptr align 4 %a, i8 1, i32 8, i1 false)
; -  store i32 %x, ptr %a, align 4
; -  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %b, ptr align 4 %a, i32 8, i1 false)
; -  %both = load %pair, ptr %b, align 4
; +  %t.15 = insertvalue %pair poison, i32 %x, 0
; +  %t.17 = insertvalue %pair %t.15, i32 16843009, 1
; -  %first = extractvalue %pair %both, 0
; +  %first = extractvalue %pair %t.17, 0
; -  %second = extractvalue %pair %both, 1
; +  %second = extractvalue %pair %t.17, 1
;    %sum = add i32 %first, %second
;    ret i32 %sum
; applied split-slot: %a is only reached at constant offsets, and splits into 2 slots
; applied split-slot: %b is only reached at constant offsets, and splits into 2 slots
; applied promote-slot: each load takes the value last stored, or a phi of several, for %t.7, %t.8, %t.12, %t.13
; ; *** mem2reg on @overlay ***
;  define i32 @overlay(i8 %x) {
;  0:
; -  %u = alloca i32, align 4
; -  store i32 67240195, ptr %u, align 4
; -  %one = getelementptr i8, ptr %u, i32 1
; -  store i8 %x, ptr %one, align 1
; +  %t.17 = xor i32 65280, -1
; +  %t.18 = and i32 67240195, %t.17
; +  %t.19 = zext i8 %x to i32
; +  %t.20 = shl i32 %t.19, 8
; +  %t.21 = or i32 %t.18, %t.20
; -  %two = getelementptr i8, ptr %u, i32 2
; -  call void @llvm.memmove.p0.p0.i32(ptr align 1 %two, ptr align 1 %one, i32 1, i1 false)
; +  %t.8 = lshr i32 %t.21, 8
; +  %t.9 = trunc i32 %t.8 to i8
; +  %t.11 = xor i32 16711680, -1
; +  %t.12 = and i32 %t.21, %t.11
; +  %t.13 = zext i8 %t.9 to i32
; +  %t.14 = shl i32 %t.13, 16
; +  %t.15 = or i32 %t.12, %t.14
; -  %r = load i32, ptr %u, align 4
; -  ret i32 %r
; +  ret i32 %t.15
;  }
; applied split-slot: %u is only reached at constant offsets, and splits into 1 slots
; applied promote-slot: each load takes the value last stored, or a phi of several, for %t.5

; RUN: --mtriple=nvptx64 -O0 --explain=irtranslator
; HAS: G_FRAME_INDEX %stack.0
; HAS: applied split-aggregate
%point = type { i8, [3 x float] }
declare void @keep(ptr)

define { i8, float } @pick(ptr %points, i32 %i, i1 %first) {
entry:
  %local = alloca %point
  call void @keep(ptr %local)
  %p = getelementptr inbounds %point, ptr %points, i32 %i, i32 1, i64 2
  br i1 %first, label %loaded, label %done
loaded:
  %pair = load { i8, float }, ptr %p
  br label %done
done:
  %result = phi { i8, float } [ %pair, %loaded ], [ { i8 1, float 2.0 }, %entry ]
  ret { i8, float } %result
}

; ---- expected ----
; $ --mtriple=nvptx64 -O0 --explain=irtranslator
; ; *** irtranslator on @pick ***
; -define { i8, float } @pick(ptr %points, i32 %i, i1 %first) {
; +define { i8, float } @pick(ptr, i32, i1) {
; +  %stack.0 = local size 16, align 4
; -entry:
; +bb.0.entry:
; +  %0:i64, %1:i32, %2:i1 = G_ARGUMENTS
; -  %local = alloca %point, align 4
; +  %3:i64 = G_FRAME_INDEX %stack.0
; -  call void @keep(ptr %local)
; +  G_CALL i64 @keep, signature(void (ptr)), %3
; -  %p = getelementptr inbounds %point, ptr %points, i32 %i, i32 1, i64 2
; +  %4:i64 = G_SEXT %1
; +  %5:i64 = nsw G_SHL %4, i64 4
; +  %6:i64 = G_ADD %0, %5
; +  %7:i64 = G_ADD %6, i64 12
; -  br i1 %first, label %loaded, label %done
; +  G_BRCOND %2, %bb.1, %bb.2
; -loaded:
; +bb.1.loaded:
; -  %pair = load { i8, float }, ptr %p, align 4
; +  %8:i8 = G_LOAD %7 :: (i8, align 4)
; +  %9:i64 = G_ADD %7, i64 4
; +  %10:float = G_LOAD %9 :: (float, align 4)
; -  br label %done
; +  G_BR %bb.2
; -done:
; +bb.2.done:
; -  %result = phi { i8, float } [ %pair, %loaded ], [ { i8 1, float 2.000000e+00 }, %entry ]
; +  %11:i8 = PHI %8, %bb.1, i8 1, %bb.0
; +  %12:float = PHI %10, %bb.1, float 2.000000e+00, %bb.0
; -  ret { i8, float } %result
; +  G_RET %11, %12
;  }
; applied frame-slot: The object's size, 16 bytes, is fixed, so it gets a slot in the frame.
; applied address-arithmetic: An address is its base plus each index times the size of what it counts.
; applied split-aggregate: No register holds an aggregate, so each member gets its own.
; applied split-aggregate: No register holds an aggregate, so each member gets its own.
; applied translate: Every other instruction becomes the generic operation that means the same.

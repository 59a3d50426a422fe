; Each lane alone is within the limits, but a few such lines would fill the memory.
; RUN: --mtriple=hexagon
; HAS: error: with this operation, the function would take over a million instructions

define <8 x i4096> @square(<8 x i4096> %x) {
  %square = mul <8 x i4096> %x, %x
  ret <8 x i4096> %square
}

; ---- expected ----
; $ --mtriple=hexagon
; error: with this operation, the function would take over a million instructions on this target
;  --> wide-products.ll:6:3
;   |
; 6 |   %square = mul <8 x i4096> %x, %x
;   |   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
; exit status 1

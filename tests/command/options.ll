; A name that is wrong gets the nearest one that is right.
; RUN: --mtriple=hexgon
; HAS: error: there is no target
; HAS: did you mean `hexagon`?
; RUN: --mtriple=nvptx64 --disable-pass=machine-csee
; HAS: error: unknown pass
; HAS: did you mean `machine-cse`?
; RUN: --mtriple=nvptx64 --stop-after=legaliser
; HAS: error: unknown pass
; HAS: did you mean `legalizer`?
; RUN: --mtriple=spirv64 --disable-rule=length-to-distanse
; HAS: error: invalid rule identifier
; HAS: did you mean `length-to-distance`?
; CHECK: --mtriple=nvptx64 --mcpu=sm_7
; HAS: error: `nvptx64` has no processor `sm_7`
; HAS: sm_75

; A name that is right, but not here, says why.
; RUN: --mtriple=nvptx64 --stop-after=gvn
; HAS: error: `gvn` does not run at -O2
; CHECK: --mtriple=nvptx64 --stop-after=regalloc
; HAS: error: nvptx64 has no pass `regalloc`
; RUN: --mtriple=nvptx64 --disable-pass=legalizer
; HAS: error: correct code needs `legalizer`
; RUN: --mtriple=nvptx64 --disable-pass=hwloops --max-hsdr=1 --filetype=null
; HAS: warning: nvptx64 has no pass `hwloops`
; HAS: warning: nvptx64 has no option `max-hsdr`
; RUN: --mtriple=nvptx64 --start-after=legalizer
; HAS: error: the input is LLVM IR

; Values are checked.
; RUN: --mtriple=hexagon --max-hsdr=many
; HAS: error: `--max-hsdr` takes a whole number
; RUN: --mtriple=nvptx64 -O4
; HAS: error: there is no optimisation level
; RUN: --mtriple=nvptx64 --stop-before=dce --stop-after=dce
; HAS: error: give only one

; The input's own triple is not one of ours.
; CHECK: -O2
; HAS: error: Stairwell has no back end for `x86_64-pc-linux-gnu`
; HAS: choose one of
target triple = "x86_64-pc-linux-gnu"

; ---- expected ----
; $ --mtriple=hexgon
; error: there is no target for `hexgon`
;  |
;  = help: did you mean `hexagon`?
; exit status 1
; $ --mtriple=nvptx64 --disable-pass=machine-csee
; error: unknown pass `machine-csee`
;  |
;  = help: did you mean `machine-cse`?
; exit status 1
; $ --mtriple=nvptx64 --stop-after=legaliser
; error: unknown pass `legaliser` for nvptx64
;  |
;  = help: did you mean `legalizer`?
; exit status 1
; $ --mtriple=spirv64 --disable-rule=length-to-distanse
; error: invalid rule identifier `length-to-distanse`
;  |
;  = help: did you mean `length-to-distance`?
; exit status 1
; $ --mtriple=nvptx64 --stop-after=gvn
; error: `gvn` does not run at -O2
;  |
;  = help: it runs at -O3
; exit status 1
; $ --mtriple=nvptx64 --disable-pass=legalizer
; error: correct code needs `legalizer`, so it cannot be disabled
; exit status 1
; $ --mtriple=nvptx64 --disable-pass=hwloops --max-hsdr=1 --filetype=null
; warning: nvptx64 has no option `max-hsdr`, so naming it changes nothing
; warning: nvptx64 has no pass `hwloops`, so naming it changes nothing
; $ --mtriple=nvptx64 --start-after=legalizer
; error: the input is LLVM IR, but after `legalizer` comes machine IR
;  |
;  = help: `--stop-after=legalizer` prints what `--start-after=legalizer` reads
; exit status 1
; $ --mtriple=hexagon --max-hsdr=many
; error: `--max-hsdr` takes a whole number, -1 or more, not `many`
; exit status 1
; $ --mtriple=nvptx64 -O4
; error: there is no optimisation level `4`
;  |
;  = help: the levels are 0 to 3
; exit status 1
; $ --mtriple=nvptx64 --stop-before=dce --stop-after=dce
; error: give only one of `--stop-before`, `--stop-after` and `--run-pass`
; exit status 1

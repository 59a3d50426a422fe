; RUN: --mtriple=spirv64 --explain=spirv-plain-types
; HAS: object-as-bytes
; HAS: offset-in-bytes
; HAS: access-by-member
; CHECK: --mtriple=spirv64
; TOOL: spirv-as --target-env spv1.4 %s -o %t
; TOOL: spirv-val %t

@flags = addrspace(1) global { i1, i24, ptr addrspace(1) } { i1 true, i24 7, ptr addrspace(1) @target }
@target = addrspace(1) global i32 0

define i24 @field(ptr addrspace(1) %p, i64 %i) {
  %q = getelementptr inbounds { i1, i24 }, ptr addrspace(1) %p, i64 %i, i32 1
  %x = load i24, ptr addrspace(1) %q
  ret i24 %x
}

define void @pair({ i32, i1 } %pair) {
  %slot = alloca { i32, i1 }, align 4
  store volatile { i32, i1 } %pair, ptr %slot
  ret void
}

; ---- expected ----
; $ --mtriple=spirv64 --explain=spirv-plain-types
; ; *** spirv-plain-types on the globals ***
;  target triple = "spirv64-unknown-unknown"
;  @target = addrspace(1) global i32 0
; -@flags = addrspace(1) global { i1, i24, ptr addrspace(1) } { i1 true, i24 7, ptr addrspace(1) @target }
; +@flags = addrspace(1) global <{ [8 x i8], ptr addrspace(1) }> <{ [8 x i8] c"\01\00\00\00\07\00\00\00", ptr addrspace(1) @target }>, align 8
; applied object-as-bytes: SPIR-V cannot declare this type, so the object is its bytes.
; ; *** spirv-plain-types on @field ***
;  define i24 @field(ptr addrspace(1) %p, i64 %i) {
;  0:
; +  %t.4 = mul i64 %i, 8
; +  %t.5 = add i64 %t.4, 4
; -  %q = getelementptr inbounds { i1, i24 }, ptr addrspace(1) %p, i64 %i, i32 1
; +  %q = getelementptr inbounds i8, ptr addrspace(1) %p, i64 %t.5
;    %x = load i24, ptr addrspace(1) %q, align 4
;    ret i24 %x
; applied offset-in-bytes: An access chain cannot walk this type, so the offset is computed in bytes.
; ; *** spirv-plain-types on @pair ***
;  define void @pair({ i32, i1 } %pair) {
;  0:
; -  %slot = alloca { i32, i1 }, align 4
; +  %slot = alloca [8 x i8], align 4
; -  store volatile { i32, i1 } %pair, ptr %slot, align 4
; +  %t.2 = extractvalue { i32, i1 } %pair, 0
; +  store volatile i32 %t.2, ptr %slot, align 4
; +  %t.3 = getelementptr i8, ptr %slot, i32 4
; +  %t.4 = extractvalue { i32, i1 } %pair, 1
; +  store volatile i1 %t.4, ptr %t.3, align 4
;    ret void
;  }
; applied object-as-bytes: SPIR-V cannot declare this type, so the object is its bytes.
; applied access-by-member: A truth value cannot lie in memory, so the members are moved one by one.

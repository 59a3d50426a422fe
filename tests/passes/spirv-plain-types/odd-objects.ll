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

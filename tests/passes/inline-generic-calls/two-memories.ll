; One function is called on shared and on global memory. A recursive one stays.
; CHECK: --mtriple=amdil --run-pass=retarget,expand-intrinsics,inline-generic-calls,infer-address-spaces --explain=inline-generic-calls
; HAS: @larger is inlined at every call
; HAS: @forever leads to a recursive call
; CHECK: --mtriple=amdil --run-pass=retarget,expand-intrinsics,inline-generic-calls,infer-address-spaces
; HAS: store i32 3, ptr addrspace(3)
; CHECK: run --mtriple=amdil --at=infer-address-spaces --check-passes --entry=k --args=[1,2]
; HAS: "buffer":[1,3]

target triple = "nvptx-nvidia-cuda"

@tile = addrspace(3) global [2 x i32] undef, align 4

define internal ptr @larger(ptr %pair) {
  %second = getelementptr i32, ptr %pair, i32 1
  %a = load i32, ptr %pair, align 4
  %b = load i32, ptr %second, align 4
  %less = icmp slt i32 %a, %b
  br i1 %less, label %right, label %left
left:
  ret ptr %pair
right:
  ret ptr %second
}

define void @forever(ptr %p) {
  call void @forever(ptr %p)
  ret void
}

define ptx_kernel void @k(ptr %out) {
  store <2 x i32> <i32 9, i32 8>, ptr addrspace(3) @tile, align 4
  %near = call ptr @larger(ptr addrspacecast (ptr addrspace(3) @tile to ptr))
  store i32 3, ptr %near, align 4
  %v = load i32, ptr addrspace(3) @tile, align 4
  %far = call ptr @larger(ptr %out)
  store i32 %v, ptr %far, align 4
  ret void
}

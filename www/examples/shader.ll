; A shader function: turn a normal towards
; the eye, then halve it until it is short.
; Vulkan wants the loop marked.

define <3 x float> @shade(<3 x float> %normal, <3 x float> %eye) {
entry:
  %facing = call float @llvm.spv.fdot.v3f32(<3 x float> %eye, <3 x float> %normal)
  %towards = fcmp olt float %facing, 0.0
  %flipped = fneg <3 x float> %normal
  %turned = select i1 %towards, <3 x float> %normal, <3 x float> %flipped
  br label %test

test:
  %n = phi <3 x float> [ %turned, %entry ], [ %half, %halve ]
  %size = call float @llvm.spv.length.v3f32(<3 x float> %n)
  %long = fcmp ogt float %size, 1.0
  br i1 %long, label %halve, label %done

halve:
  %half = fmul <3 x float> %n, splat (float 0.5)
  br label %test

done:
  ret <3 x float> %n
}

declare float @llvm.spv.fdot.v3f32(<3 x float>, <3 x float>)
declare float @llvm.spv.length.v3f32(<3 x float>)

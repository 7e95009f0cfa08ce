; RUN: %check-pass nvptx-track-lanes %s | FileCheck %s
target triple = "nvptx64-nvidia-cuda"

declare i32 @_Z15sub_group_electv() convergent

; CHECK:      [[ALL:%.*]] = call i32 @__ocl_lanes()
; CHECK-NEXT: [[SOME:%.*]] = call i32 @llvm.nvvm.vote.ballot.sync(i32 [[ALL]], i1 %c)
; CHECK:      call void @__ocl_set_lanes(i32 [[SOME]])
; CHECK-NEXT: %within = call
; CHECK:      call void @__ocl_set_lanes(i32 [[ALL]])
; CHECK-NEXT: %after = call
define void @f(i1 %c) {
  br i1 %c, label %then, label %end
then:
  %within = call i32 @_Z15sub_group_electv()
  br label %end
end:
  %after = call i32 @_Z15sub_group_electv()
  ret void
}

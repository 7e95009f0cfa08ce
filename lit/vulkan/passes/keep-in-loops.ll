; RUN: %check-pass vulkan-keep-in-loops %s | FileCheck %s
target triple = "spirv32-unknown-unknown"

declare i32 @_Z15sub_group_electv() convergent

; CHECK:      %before = call
; CHECK-NEXT: call i32 @vulkan.hidden_zero
; CHECK:      br label %for.cond
; CHECK:      %after = call
; CHECK-NEXT: ret void
define void @f(i1 %leaves) {
entry:
  br label %for.cond
for.cond:
  br i1 %leaves, label %if.then, label %if.end
if.then:
  %before = call i32 @_Z15sub_group_electv()
  br label %for.end
if.end:
  br label %for.cond
for.end:
  %after = call i32 @_Z15sub_group_electv()
  ret void
}

; RUN: %check-pass vulkan-optimize %s | FileCheck %s
target triple = "spirv32-unknown-unknown"

declare void @use(i32)

; CHECK-LABEL: define void @short(
; CHECK:         call void @use(i32 0)
; CHECK-NEXT:    call void @use(i32 1)
; CHECK-NEXT:    ret void
define void @short() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %again = icmp ult i32 %next, 2
  br i1 %again, label %loop, label %end
end:
  ret void
}

; The product leaves the loop, and the test moves to its bottom.
; CHECK-LABEL: define void @unknown(
; CHECK:         %square = mul i32 %n, %n
; CHECK:       body:
; CHECK:         call void @use(i32 %square)
; CHECK-NEXT:    %next = add
; CHECK-NEXT:    [[AGAIN:%.*]] = icmp ult i32 %next, %n
; CHECK-NEXT:    br i1 [[AGAIN]], label %body, label %end
define void @unknown(i32 %n) {
entry:
  br label %test
test:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %again = icmp ult i32 %i, %n
  br i1 %again, label %body, label %end
body:
  %square = mul i32 %n, %n
  call void @use(i32 %square)
  %next = add i32 %i, 1
  br label %test
end:
  ret void
}

; RUN: %check-pass nvptx-lower-orders %s -mcpu=sm_61 | FileCheck %s
; RUN: %check-pass nvptx-lower-orders %s -mcpu=sm_70 | not grep fence
target triple = "nvptx64-nvidia-cuda"

; CHECK:      fence seq_cst
; CHECK-NEXT: store atomic i32 1, ptr %p monotonic
; CHECK-NEXT: fence seq_cst
; CHECK-NEXT: load atomic i32, ptr %p monotonic
; CHECK-NEXT: fence acquire
define i32 @f(ptr %p) {
  store atomic i32 1, ptr %p seq_cst, align 4
  %x = load atomic i32, ptr %p acquire, align 4
  ret i32 %x
}

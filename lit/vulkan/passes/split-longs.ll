; RUN: %check-pass vulkan-split-longs %s --device-features | FileCheck %s
; RUN: %check-pass vulkan-split-longs %s --device-features=shaderInt64 | grep 'add i64'
target triple = "spirv32-unknown-vulkan"

; CHECK-NOT: add i64
; CHECK:     [[LOW:%[0-9]+]] = add i32
; CHECK:     icmp ult i32 [[LOW]]
; CHECK-NOT: add i64
define i64 @sum(i64 %a, i64 %b) {
  %sum = add i64 %a, %b
  ret i64 %sum
}

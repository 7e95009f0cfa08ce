; RUN: %check-pass vulkan-expand-operations %s | FileCheck %s
target triple = "spirv32-unknown-unknown"

; CHECK-LABEL: @remainder(
; CHECK-NEXT: sdiv
; CHECK-NEXT: mul
; CHECK-NEXT: sub
define i32 @remainder(i32 %a, i32 %b) {
  %r = srem i32 %a, %b
  ret i32 %r
}

; CHECK-LABEL: @quotient(
; CHECK: select i1 {{.*}}, float 2.500000e-01, float 1.000000e+00
; CHECK: fdiv float
define float @quotient(float %a, float %b) {
  %q = fdiv float %a, %b
  ret float %q
}

; CHECK-LABEL: @narrowed(
; CHECK: @vulkan.pin
define float @narrowed(double %x) {
  %near = fptrunc double %x to float
  ret float %near
}

; RUN: %check-pass vulkan-reduce-flow %s | FileCheck %s
target triple = "spirv32-unknown-unknown"

; A cycle with two entries gets a header that picks one.
; CHECK-LABEL: @k(
; CHECK: irr.guard:
; CHECK: br i1 {{.*}}, label %{{[ab]}}, label %{{[ab]}}
define spir_kernel void @k(i1 %c, i1 %d) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %b
b:
  br i1 %d, label %a, label %end
end:
  ret void
}

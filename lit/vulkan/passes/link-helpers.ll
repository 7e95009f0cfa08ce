; RUN: %check-pass vulkan-link-helpers %s | FileCheck %s
target triple = "spirv32-unknown-unknown"

; CHECK: define internal {{.*}}float @__ocl_from_half(
declare spir_func float @__ocl_from_half(i32)

define spir_func float @widen(i32 %bits) {
  %wide = call spir_func float @__ocl_from_half(i32 %bits)
  ret float %wide
}

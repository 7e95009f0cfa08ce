; RUN: %check-pass vulkan-hide-values %s --clvk | FileCheck %s --check-prefixes=CHECK,CLVK
; RUN: %check-pass vulkan-hide-values %s | FileCheck %s --check-prefixes=CHECK,PLAIN
target triple = "spirv32-unknown-unknown"

; CHECK-LABEL: @special(
; CLVK:  [[ZERO:%.*]] = call i32 @vulkan.hidden_zero
; CLVK:  call float @vulkan.multiply_add
; CLVK:  fmul float %{{.*}}, %
; PLAIN: fsub float %a, %b
; PLAIN: fmul float %difference, 0.0
define float @special(float %a, float %b) {
  %difference = fsub float %a, %b
  %product = fmul float %difference, 0.0
  ret float %product
}

; CHECK-LABEL: @whole(
; CHECK: [[HIDDEN:%.*]] = or i32
; CHECK: sitofp i32 [[HIDDEN]]
define float @whole(float %x) {
  %int = fptosi float %x to i32
  %back = sitofp i32 %int to float
  ret float %back
}

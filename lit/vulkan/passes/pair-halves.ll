; RUN: %check-pass vulkan-pair-halves %s --clvk --device-features=shaderFloat16,shaderRoundingModeRTEFloat16 | FileCheck %s
; RUN: %check-pass vulkan-pair-halves %s | not grep 'fadd <2 x half>'
target triple = "spirv32-unknown-vulkan"

; CHECK-LABEL: @sums(
; CHECK:     phi i32
; CHECK-NOT: phi half
; CHECK:     fadd <2 x half>
; CHECK:     fmul half
; CHECK:     fmul half
define half @sums(<2 x half> %step, i1 %is_done) {
entry:
  %a = extractelement <2 x half> %step, i32 0
  %b = extractelement <2 x half> %step, i32 1
  br label %loop
loop:
  %x = phi half [ 0.0, %entry ], [ %next.x, %loop ]
  %y = phi half [ 0.0, %entry ], [ %next.y, %loop ]
  %next.x = fadd half %x, %a
  %next.y = fadd half %y, %b
  br i1 %is_done, label %end, label %loop
end:
  %product = fmul half %next.x, %next.y
  %square = fmul half %product, %product
  ret half %square
}

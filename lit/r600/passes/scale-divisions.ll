; RUN: %check-pass r600-scale-divisions %s | FileCheck %s
target triple = "r600--"

; CHECK:      [[SCALE:%.*]] = select i1 %{{.*}}, float 2.500000e-01, float 1.0
; CHECK-NEXT: [[A:%.*]] = fmul float %a, [[SCALE]]
; CHECK-NEXT: [[B:%.*]] = fmul float %b, [[SCALE]]
; CHECK-NEXT: %any = fdiv float [[A]], [[B]]
; CHECK-NEXT: %third = fdiv float %any, 3.0
define float @f(float %a, float %b) {
  %any = fdiv float %a, %b
  %third = fdiv float %any, 3.0
  ret float %third
}

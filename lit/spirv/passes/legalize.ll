; RUN: ocl-opt -passes=spirv-legalize-vectors,spirv-legalize-integers -S < %s \
; RUN:   | FileCheck %s --implicit-check-not='<1 x' --implicit-check-not='{{ i[34] }}'
target triple = "spirv64"

; CHECK-LABEL: @one_lane(
; CHECK: fadd float
define void @one_lane(ptr %p, <4 x float> %v) {
  %a = load <1 x float>, ptr %p
  %b = shufflevector <4 x float> %v, <4 x float> poison, <1 x i32> <i32 2>
  %sum = fadd <1 x float> %a, %b
  %bits = bitcast <1 x float> %sum to i32
  store i32 %bits, ptr %p
  ret void
}

; CHECK-LABEL: @vector_select(
; CHECK: select <2 x i1>
define <2 x float> @vector_select(i1 %c, <2 x float> %a, <2 x float> %b) {
  %r = select i1 %c, <2 x float> %a, <2 x float> %b
  ret <2 x float> %r
}

; CHECK-LABEL: @struct_select(
; CHECK: phi { i32 } [ %a,
define { i32 } @struct_select(i1 %c, { i32 } %a, { i32 } %b) {
  %r = select i1 %c, { i32 } %a, { i32 } %b
  ret { i32 } %r
}

; CHECK-LABEL: @mask(
; CHECK-COUNT-4: extractelement <4 x i1>
define i1 @mask(<4 x i1> %lanes) {
  %bits = bitcast <4 x i1> %lanes to i4
  %all = icmp eq i4 %bits, -1
  ret i1 %all
}

; CHECK-LABEL: @narrow(
; CHECK:      [[SUM:%.*]] = add i32
; CHECK-NEXT: [[HIGH:%.*]] = shl i32 [[SUM]], 29
; CHECK-NEXT: ashr i32 [[HIGH]], 29
define i32 @narrow(i32 %x) {
  %t = trunc i32 %x to i3
  %s = add i3 %t, 1
  %r = sext i3 %s to i32
  ret i32 %r
}

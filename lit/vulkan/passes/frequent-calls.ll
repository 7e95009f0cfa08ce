; RUN: split-file %s %t && %python %t/calls.py > %t/calls.ll
; RUN: cat %t/helpers.ll %t/calls.ll > %t/all.ll
; RUN: %check-pass vulkan-optimize %t/all.ll | FileCheck %s

; A helper with branches stays a call only if it has very many.
; CHECK-LABEL:      @often(
; CHECK-COUNT-1001: call void @branches(
; CHECK-LABEL:      @less_often(
; CHECK-NOT:        call void @branches(
; CHECK-LABEL:      @no_branches(
; CHECK-NOT:        call void @straight(

;--- helpers.ll
target triple = "spirv32-unknown-unknown"

define void @branches(i1 %c) {
  br i1 %c, label %then, label %end
then:
  call void @use()
  br label %end
end:
  ret void
}

declare void @use()

define void @straight(i1 %c) {
  call void @use()
  ret void
}

;--- calls.py
for caller, callee, count in [
    ("often", "branches", 1001),
    ("less_often", "branches", 1000),
    ("no_branches", "straight", 3000),
]:
    calls = f"call void @{callee}(i1 %c)\n" * count
    print(f"define void @{caller}(i1 %c) {{\n{calls}ret void\n}}")

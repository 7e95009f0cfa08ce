; RUN: split-file %s %t && %python %t/calls.py > %t/calls.ll
; RUN: cat %t/helpers.ll %t/calls.ll > %t/all.ll
; RUN: %check-pass vulkan-keep-calls %t/all.ll | FileCheck %s

; CHECK-LABEL:      @often(
; CHECK-COUNT-1001: call void @branches(i1 %c) [[KEPT:#[0-9]+]]
; CHECK-LABEL:      @less_often(
; CHECK-COUNT-1000: call void @branches(i1 %c){{$}}
; CHECK-LABEL:      @no_branches(
; CHECK-COUNT-3000: call void @straight(i1 %c){{$}}
; CHECK:            attributes [[KEPT]] = { noinline }

;--- helpers.ll
target triple = "spirv32-unknown-unknown"

define void @branches(i1 %c) {
  br i1 %c, label %then, label %end
then:
  br label %end
end:
  ret void
}

define void @straight(i1 %c) {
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

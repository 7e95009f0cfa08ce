; The optimiser merges the results of the exchanges in a loop of them.
; RUN: %check-pass vulkan-scalarize %s | FileCheck %s --implicit-check-not='phi {'
target triple = "spirv32-unknown-vulkan"

; CHECK: phi i32
; CHECK: phi i1
define void @retries(ptr addrspace(1) %p) {
entry:
  %first = cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic monotonic
  br label %loop
loop:
  %last = phi { i32, i1 } [ %first, %entry ], [ %next, %loop ]
  %seen = extractvalue { i32, i1 } %last, 0
  %done = extractvalue { i32, i1 } %last, 1
  %next = cmpxchg ptr addrspace(1) %p, i32 %seen, i32 1 monotonic monotonic
  br i1 %done, label %end, label %loop
end:
  ret void
}

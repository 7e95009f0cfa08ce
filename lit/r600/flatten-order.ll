; Callers come first, so that always-inline copies each body only once.
; RUN: ocl-opt -passes=ocl-flatten -S %s | FileCheck %s
; CHECK: define {{.*}} @kernel(
; CHECK: define {{.*}} @outer(
; CHECK: define {{.*}} @inner(

define internal void @inner() {
  ret void
}

define internal void @outer() {
  call void @inner()
  ret void
}

define spir_kernel void @kernel() {
  call void @outer()
  ret void
}

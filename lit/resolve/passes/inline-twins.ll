; RUN: %check-pass ocl-inline-wrappers %s | FileCheck %s

; CHECK-NOT: optnone
; CHECK: define spir_kernel void @k(
; CHECK-NEXT: store i32 1, ptr addrspace(1) %p
; CHECK-NOT: {{optnone|define}}
define spir_kernel void @k(ptr addrspace(1) %p) noinline optnone {
  call void @__clang_ocl_kern_imp_k(ptr addrspace(1) %p)
  ret void
}

define void @__clang_ocl_kern_imp_k(ptr addrspace(1) %p) noinline optnone {
  store i32 1, ptr addrspace(1) %p
  ret void
}

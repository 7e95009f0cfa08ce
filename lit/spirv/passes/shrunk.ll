; The back end makes this variable one byte. The kernel counts as lowered, so no pass mends it.
; RUN: %refused ocl-opt --target=spirv --emit=obj %s -o %t.spv 2>&1 | FileCheck %s
; CHECK: back end has made a variable of 'k' too small
target triple = "spirv64-unknown-unknown"

define spir_kernel void @k(ptr addrspace(1) %o) "ocl-target"="spirv" {
  %slot = alloca ptr addrspace(1)
  %to = getelementptr i8, ptr %slot, i32 0
  %second = getelementptr i32, ptr addrspace(1) %o, i64 1
  call void @llvm.lifetime.start.p0(ptr %slot)
  store volatile ptr addrspace(1) %second, ptr %to
  %p = load volatile ptr addrspace(1), ptr %to
  store i32 1, ptr addrspace(1) %p
  ret void
}

// With a plain 1, clang picks the overload for atomic_uintptr_t.
// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan -cl-std=CL3.0 --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %run-vulkan %t.spv count=0,100 --global 20 --expect count=20,60
// RUN: ocl-opt --target=r600 -cl-std=CL3.0 -S %s | FileCheck %s --check-prefix=R600
// R600: atomicrmw {{.*}}add
// R600: atomicrmw {{.*}}sub

kernel void counter(global atomic_uint *count) {
  atomic_fetch_add_explicit(count, 1, memory_order_relaxed, memory_scope_device);
  atomic_fetch_sub_explicit(count + 1, 2, memory_order_relaxed);
}

// Whether ldexp(2.0, INT_MAX) is infinite.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-denorms-are-zero %s --emit=obj -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 in=2,2147483647 out=9 -o out=-

// RUN: %{compile} && %{run} | FileCheck %s --match-full-lines
// CHECK: out=1

// RUN: %{compile} --disable-quirk=libclc-ldexp-overflow
// RUN: %{run} | FileCheck %s --match-full-lines --check-prefix=FAULT
// FAULT: out=0

kernel void k(global int *in, global uint *out) {
  *out = isinf(ldexp((double)in[0], in[1]));
}

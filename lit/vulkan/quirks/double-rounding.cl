// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-denorms-are-zero --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = env GALLIUM_OVERRIDE_CPU_CAPS=sse2 %run-vulkan %t.spv x=100000000.75,-100000000.5 --global 1 -o x=-
// RUN: %{compile} && %{run} | FileCheck %s
// CHECK: x=100000001.0,-100000000.0
// RUN: %{compile} --disable-quirk=vulkan-double-rounding && %{run} | FileCheck %s --check-prefix=FAULT
// FAULT: x=100000000.75,

kernel void k(global double *x) {
  x[0] = rint(x[0]);
  x[1] = rint(x[1]);
}

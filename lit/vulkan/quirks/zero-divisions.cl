// REQUIRES: vulkan-device
// DEFINE: %{run} = %run-vulkan %s --global 1 x=0,-2 -o x=-
// RUN: %{run} | FileCheck %s
// CHECK: x=NaN,-inf
// RUN: %{run} --compiler-flag=--disable-quirk=vulkan-zero-divisions | FileCheck %s --check-prefix=FAULT
// FAULT: x=0.0,-2.0

kernel void k(global float *x) { x[0] = 0 / x[0], x[1] = x[1] / 0.0f; }

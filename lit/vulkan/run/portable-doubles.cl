// Portable code says when it needs subnormal doubles, so a device that flushes them is refused it.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %{compile} --kernel=difference && grep shaderDenormPreserveFloat64 %t.json
// RUN: %refused %run-vulkan %t.spv x=3e-308,2.5e-308 --global 1 2>&1 | FileCheck %s
// CHECK: needs the feature shaderDenormPreserveFloat64, which the device lacks; give ocl-run the source
// RUN: %run-vulkan %s --kernel difference x=3e-308,2.5e-308 --global 1 --expect x=5.000000000000004e-309,2.5e-308

// RUN: %{compile} --kernel=difference -cl-denorms-are-zero && not grep DenormPreserve %t.json

// A double that comes from floats is never that small.
// RUN: %{compile} --kernel=stray -w && grep shaderFloat64 %t.json && not grep DenormPreserve %t.json

kernel void difference(global double *x) { x[0] -= x[1]; }
kernel void stray(global float *x) { x[0] = x[0] * 0.3 + x[1] / 7.0; }

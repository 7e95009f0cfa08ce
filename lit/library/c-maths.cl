// Clang's own built-ins become intrinsics that no GPU has.
// REQUIRES: vulkan-device, ptxas
// RUN: %run-vulkan %s --global 1 x=2.5,-3,0,0 n=3,0 --expect x=15.625,-3,0.5,2 --expect n=3,2 --tolerance 1e-5
// RUN: ocl-opt --target=cuda --emit=asm %s -o %t.ptx && %ptxas %t.ptx
// RUN: ocl-opt --target=r600 --emit=obj %s -o %t.o
// RUN: ocl-opt --target=spirv --emit=obj %s -o %t.spv

// RUN: %refused ocl-opt --target=vulkan -DWIDE %s -o %t.bc 2>&1 | FileCheck %s
// CHECK: error: kernel 'wide': a Vulkan shader cannot compute with long double

kernel void k(global float *x, global int *n) {
  float whole, first = x[0];
  x[0] = __builtin_powif(first, n[0]), x[1] = __builtin_tanf(__builtin_atanf(x[1]));
  x[2] = __builtin_modff(first, &whole), x[3] = whole;
  n[0] = __builtin_lroundf(first), n[1] = __builtin_lrintf(first);
}

#ifdef WIDE
kernel void wide(global float *x) {
  long double wide = x[0];
  x[1] = wide * wide;
}
#endif

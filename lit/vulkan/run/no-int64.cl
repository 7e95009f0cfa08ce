// Built-ins on 32 bits need no shaderInt64.
// REQUIRES: vulkan-device, swiftshader
// RUN: %on-swiftshader %s --global 1 x=1e30,1e30,1e30 n=-3,0x7fffffff,0 u=0xffffffff,0x10000,0 --tolerance 1e-6 \
// RUN:   --expect x=-0.79116344,-0.61160481,1.2935861 --expect n=-2,0x7fffffff,-2147483648 --expect u=0xffff,0x10000,0xffffffff

// RUN: ocl-clspv %s -o %t.spv && llvm-strings %t.spv | not grep shaderInt64
// RUN: ocl-opt --target=vulkan --emit=asm %s -o - | grep OpUMulExtended
// RUN: ocl-clspv -hack-mul-extended %s -o %t.halves.spv && not cmp -s %t.spv %t.halves.spv

kernel void k(global float *x, global int *n, global uint *u) {
  x[0] = sin(x[0]), x[1] = cos(x[1]), x[2] = tan(x[2]);
  n[2] = mad_sat(n[0], n[1], n[2]), n[0] = mul_hi(n[0], n[1]);
  u[2] = mad_sat(u[0], u[1], u[2]), u[0] = mul_hi(u[0], u[1]);
}

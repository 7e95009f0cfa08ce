// From these clang's optimiser makes i2, i33, overflow intrinsics and scalar conditions for vectors.
// REQUIRES: pocl
// RUN: clang -target spir64 -O2 -c -emit-llvm %s -o - | ocl-opt --target=spirv --emit=obj -o %t.spv
// RUN: %compare %s %t.spv | FileCheck %s
// RUN: ocl-opt --target=spirv %s --emit=obj -o %t.spv
// RUN: %compare %s %t.spv | FileCheck %s
// CHECK-COUNT-4: equal

#define N (get_global_id(0) + 16 * get_global_id(1))

kernel void narrow_switch(global int *n, global int *o) {
  switch (n[N] & 3) {
  case 0: o[N] = 5; break;
  case 1: o[N + 128] = n[1]; break;
  case 2: o[N + 256] /= 3; break;
  }
}

kernel void closed_sum(global uint *n) {
  uint sum = 0;
  for (uint i = 0, end = n[N] >> 14; i < end; i++) sum += i;
  n[N] = sum;
}

kernel void overflows(global uint2 *n, global int *o) {
  uint a = n[N].x, b = n[N].y, c = a >> 16, d = b >> 15;
  o[N] = (a + b < a ? 7 : a + b) ^ (c && c * d / c != d);
}

kernel void vector_select(global float4 *v, global int *n) {
  float4 x = v[N];
  v[N] = n[N] > 0 ? x : x.wzyx * 2;
}

// OpBitReverse is for shaders. Clang's optimiser finds a reversal in shifts and masks, of any width.
// REQUIRES: pocl, spirv-tools
// DEFINE: %{check} = --target=spirv --emit=obj -o %t.spv && spirv-val %t.spv && %compare %s %t.spv | FileCheck %s
// RUN: clang -target spir64 -O2 -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --check-prefix=IR < %t.ll
// RUN: ocl-opt %t.ll %{check}
// RUN: ocl-opt -O0 %s %{check}
// IR: @llvm.bitreverse.i4
// CHECK-COUNT-3: equal

#define N (get_global_id(0) + 16 * get_global_id(1))

kernel void nibble(global uint *n) {
  uint x = n[N];
  n[N] = (x & 1) << 3 | (x & 2) << 1 | (x & 4) >> 1 | (x & 8) >> 3;
}

kernel void scalars(global uchar *a, global ushort *b, global uint *c, global ulong *d) {
  a[N] = __builtin_bitreverse8(a[N]);
  b[N] = __builtin_bitreverse16(b[N]);
  c[N] = __builtin_bitreverse32(c[N]);
  d[N] = __builtin_bitreverse64(d[N]);
}

kernel void vectors(global ushort4 *v) { v[N] = __builtin_elementwise_bitreverse(v[N]); }

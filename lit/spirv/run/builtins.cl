// REQUIRES: pocl
// RUN: ocl-opt --target=spirv %s --emit=obj -o %t.spv
// RUN: %compare %s %t.spv | FileCheck %s
// CHECK-COUNT-6: equal

#define I (get_global_id(0) + 16 * get_global_id(1))

kernel void signs(global int4 *v, global char *c, global int *o) {
  o[I] = any(v[I]) | all(v[I].xy) << 1 | any(c[I]) << 2 | all(v[I] > v[I].yzwx) << 3;
}

kernel void conversions(global int4 *i, global uint4 *u, global long *l, global double4 *d, global float *f) {
  int4 n = i[I];
  i[128 + I] = convert_int4(convert_uchar4_sat(n >> 22)) ^ convert_int4(convert_char4_sat_rte(n >> 22)) << 8;
  i[256 + I] = convert_int4_sat(u[I]) ^ convert_int4_sat(n) >> 1 ^ convert_int4(u[I]) << 1;
  u[I] = convert_uint4_sat(n) ^ convert_uint4(convert_ushort4_sat(u[I] >> 15));
  d[I] = convert_double4(n) + convert_double(convert_float(f[I]));
  l[I] = as_int(convert_float_rtz(l[I])) + convert_long_sat(convert_ulong_sat(l[I])) / 2;
}

kernel void exponents(global float4 *f, int n) { f[I] = ldexp(f[I], n); }

kernel void aligned_halves(global half *h, global float4 *o) { o[I].xyz = vloada_half3(I, h); }

kernel void atomics(global int *n, global int *o, global uint *u) {
  atomic_inc(o);
  atomic_dec(o + 1);
  atomic_min(o + 2, n[I]);
  atomic_max(u, n[I]);
  atomic_xor(u + 1, n[I]);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  o[8 + I] = atomic_cmpxchg(n + I, n[I] & ~1, 5) ^ atomic_xchg(u + 8 + I, 9);
}

kernel void copies(global int *from, global int *o) {
  local int shared[16];
  event_t first = async_work_group_copy(shared, from, 8, 0);
  event_t second = async_work_group_strided_copy(shared + 8, from, 8, 3, 0);
  wait_group_events(1, &first);
  wait_group_events(1, &second);
  barrier(CLK_LOCAL_MEM_FENCE);
  o[I] = shared[I % 16];
}

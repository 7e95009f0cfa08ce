// Built-ins that libclc 22 gets wrong. These are linked first, and so take their place.

// libclc saturates when one factor is 0 and the other negative.
BUILTIN long mad_sat(long a, long b, long c) {
  ulong product = (ulong)a * b, low = product + c;
  long high = mul_hi(a, b) + (c >> 63) + (low < product);
  return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}
#define MAD_SAT(n, first, second)                                                                  \
  BUILTIN long##n mad_sat(long##n a, long##n b, long##n c) {                                       \
    return (long##n)(mad_sat(a.first, b.first, c.first), mad_sat(a.second, b.second, c.second));   \
  }
MAD_SAT(2, x, y) MAD_SAT(3, xy, z) MAD_SAT(4, lo, hi) MAD_SAT(8, lo, hi) MAD_SAT(16, lo, hi)

// libclc rounds a number below 2^-25 to zero, even when asked to round away from it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static half to_half_rtp(float x) {
  half near = x;
  return near < x ? as_half((short)(as_short(near) + (x > 0 ? 1 : -1))) : near;
}
static half to_half_rtn(float x) { return -to_half_rtp(-x); }

#define STORE_LANES(name, n, stride, mode, space)                                                  \
  BUILTIN void name##n##_##mode(float##n x, size_t offset, space half *to) {                       \
    _Pragma("unroll") for (int lane = 0; lane < n; ++lane)                                         \
        to[offset * stride + lane] = to_half_##mode(x[lane]);                                      \
  }
#define STORE_VECTOR(n, aligned, mode, space)                                                      \
  STORE_LANES(vstore_half, n, n, mode, space) STORE_LANES(vstorea_half, n, aligned, mode, space)
#define STORES(mode, space)                                                                        \
  BUILTIN void vstore_half_##mode(float x, size_t offset, space half *to) {                        \
    to[offset] = to_half_##mode(x);                                                                \
  }                                                                                                \
  STORE_VECTOR(2, 2, mode, space) STORE_VECTOR(3, 4, mode, space) STORE_VECTOR(4, 4, mode, space)  \
  STORE_VECTOR(8, 8, mode, space) STORE_VECTOR(16, 16, mode, space)
STORES(rtp, global) STORES(rtp, local) STORES(rtp, private)
STORES(rtn, global) STORES(rtn, local) STORES(rtn, private)

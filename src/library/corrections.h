// Built-ins that libclc 22 gets wrong. These are linked first, and so take their place.

#define WIDTHS(DEFINE, ...)                                                                        \
  DEFINE(2, x, y, __VA_ARGS__) DEFINE(3, xy, z, __VA_ARGS__) DEFINE(4, lo, hi, __VA_ARGS__)        \
  DEFINE(8, lo, hi, __VA_ARGS__) DEFINE(16, lo, hi, __VA_ARGS__)

// libclc saturates when one factor is 0 and the other negative.
BUILTIN long mad_sat(long a, long b, long c) {
  ulong product = (ulong)a * b, low = product + c;
  long high = mul_hi(a, b) + (c >> 63) + (low < product);
  return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}
#define MAD_SAT(n, first, second, type)                                                            \
  BUILTIN type##n mad_sat(type##n a, type##n b, type##n c) {                                       \
    return (type##n)(mad_sat(a.first, b.first, c.first), mad_sat(a.second, b.second, c.second));   \
  }
WIDTHS(MAD_SAT, long)

// libclc gives infinity where the result is too small for a number, and loses the sign of zero.
#define TGAMMA_LANES(n, first, second, type)                                                       \
  BUILTIN type##n tgamma(type##n a) { return (type##n)(tgamma(a.first), tgamma(a.second)); }
#define TGAMMA(type, pi)                                                                           \
  BUILTIN type tgamma(type x) {                                                                    \
    type mirrored = exp(lgamma(fabs(x))), sine = sinpi(x);                                         \
    type reflected = sine == 0 ? (type)NAN : pi / (mirrored * -x * sine);                          \
    return x == 0 ? 1 / x : x < 0 ? reflected : mirrored;                                          \
  }                                                                                                \
  WIDTHS(TGAMMA_LANES, type)

// libclc rounds a number below 2^-25 to zero, even when asked to round away from it.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define STORE_LANES(name, n, stride, type, mode, space)                                            \
  BUILTIN void name##n##_##mode(type##n x, size_t offset, space half *to) {                        \
    _Pragma("unroll") for (int lane = 0; lane < n; ++lane)                                         \
        to[offset * stride + lane] = to_half_##mode(x[lane]);                                      \
  }
#define STORE_VECTOR(n, first, second, ...)                                                        \
  STORE_LANES(vstore_half, n, n, __VA_ARGS__)                                                      \
  STORE_LANES(vstorea_half, n, (n == 3 ? 4 : n), __VA_ARGS__)
#define STORES(type, mode, space)                                                                  \
  BUILTIN void vstore_half_##mode(type x, size_t offset, space half *to) {                         \
    to[offset] = to_half_##mode(x);                                                                \
  }                                                                                                \
  WIDTHS(STORE_VECTOR, type, mode, space)
#define DIRECTED_STORES(type)                                                                      \
  static BUILTIN half to_half_rtp(type x) {                                                        \
    half near = x;                                                                                 \
    return near < x ? as_half((short)(as_short(near) + (x > 0 ? 1 : -1))) : near;                  \
  }                                                                                                \
  static BUILTIN half to_half_rtn(type x) { return -to_half_rtp(-x); }                             \
  STORES(type, rtp, global) STORES(type, rtp, local) STORES(type, rtp, private)                    \
  STORES(type, rtn, global) STORES(type, rtn, local) STORES(type, rtn, private)

TGAMMA(float, M_PI_F)
DIRECTED_STORES(float)

#ifdef cl_khr_fp64
TGAMMA(double, M_PI)
DIRECTED_STORES(double)

// libclc's sum of the exponents overflows. Here only the last product can round: a step down
// leaves a number normal unless the result is zero anyway.
static double two_to(int power) { return as_double((long)(power + 1023) << 52); }
BUILTIN double ldexp(double x, int power) {
  for (int i = 0; i < 2; ++i) {
    int step = power > 1023 ? 1023 : power < -1022 ? -969 : 0;
    x *= two_to(step), power -= step;
  }
  return x * two_to(power > 1023 ? 1023 : power < -1022 ? -1022 : power);
}
#define LDEXP(n, first, second, type)                                                              \
  BUILTIN type##n ldexp(type##n a, int##n b) {                                                     \
    return (type##n)(ldexp(a.first, b.first), ldexp(a.second, b.second));                          \
  }                                                                                                \
  BUILTIN type##n ldexp(type##n a, int b) { return ldexp(a, (int##n)b); }
WIDTHS(LDEXP, double)
#endif

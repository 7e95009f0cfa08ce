// Divisions and conversions of 64-bit integers, for a device that computes those as pairs of words.
// They use only what vulkan/lower/longs.rs can split.

#define LOW(x) ((uint)(x))
#define HIGH(x) ((uint)((x) >> 32))

ulong __ocl_divide_ulong(ulong rest, ulong divisor) {
  if (divisor == 0 || rest < divisor)
    return 0;
  if (HIGH(rest) == 0)
    return LOW(rest) / LOW(divisor);
  int steps = __builtin_clzl(divisor) - __builtin_clzl(rest);
  ulong quotient = 0;
#pragma nounroll
  for (divisor <<= steps; steps >= 0; --steps, divisor >>= 1) {
    bool fits = rest >= divisor;
    rest -= fits ? divisor : 0;
    quotient = quotient << 1 | fits;
  }
  return quotient;
}

static ulong size_of_long(long x) { return x < 0 ? -(ulong)x : x; }

long __ocl_divide_long(long a, long b) {
  ulong quotient = __ocl_divide_ulong(size_of_long(a), size_of_long(b));
  return (a ^ b) < 0 ? -quotient : quotient;
}

// The top 32 bits round as the whole does, if their last one says whether any were dropped.
float __ocl_ulong_to_float(ulong x) {
  uint dropped = HIGH(x) ? 32 - __builtin_clz(HIGH(x)) : 0;
  uint top = LOW(x >> dropped) | ((x & ((1ul << dropped) - 1)) != 0);
  return (float)top * as_float((127 + dropped) << 23);
}

// Only the sum rounds.
double __ocl_ulong_to_double(ulong x) { return (double)HIGH(x) * 0x1p32 + (double)LOW(x); }

#define CONVERSIONS(real)                                                                          \
  real __ocl_long_to_##real(long x) {                                                              \
    real size = __ocl_ulong_to_##real(size_of_long(x));                                               \
    return x < 0 ? -size : size;                                                                   \
  }                                                                                                \
  ulong __ocl_##real##_to_ulong(real x) {                                                          \
    real high = __builtin_elementwise_trunc(x * (real)0x1p-32f);                                   \
    return (ulong)(uint)high << 32 | (uint)(x - high * (real)0x1p32f);                             \
  }                                                                                                \
  long __ocl_##real##_to_long(real x) {                                                            \
    ulong size = __ocl_##real##_to_ulong(x < 0 ? -x : x);                                          \
    return x < 0 ? -size : size;                                                                   \
  }
CONVERSIONS(float)
CONVERSIONS(double)

#undef LOW
#undef HIGH
#undef CONVERSIONS

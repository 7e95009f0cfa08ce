// ldexp, as three products. See ldexp.rs.
//
// Only the last product can round: a step down leaves a number normal unless the result is zero.

#define LDEXP(real, word, fraction_bits, bias)                                                     \
  static real real##_two_to(int power) { return as_##real((word)(power + bias) << fraction_bits); } \
  BUILTIN real ldexp(real x, int power) {                                                          \
    for (int i = 0; i < 2; ++i) {                                                                  \
      int step = power > bias ? bias : power < 1 - bias ? fraction_bits + 2 - bias : 0;            \
      x *= real##_two_to(step), power -= step;                                                     \
    }                                                                                              \
    return x * real##_two_to(power > bias ? bias : power < 1 - bias ? 1 - bias : power);           \
  }                                                                                                \
  WIDTHS(WITH_INTEGER_LANES, real, ldexp) WIDTHS(LDEXP_BY_SCALAR, real)
#define LDEXP_BY_SCALAR(n, first, second, type)                                                    \
  BUILTIN type##n ldexp(type##n a, int b) { return ldexp(a, (int##n)b); }

#ifdef cl_khr_fp64
LDEXP(double, long, 52, 1023)
#endif

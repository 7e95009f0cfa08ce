// ldexp, rootn and erfc of floats, with gradual underflow. See underflow.rs.

#include "../polynomials.h"

LDEXP(float, int, 23, 127)

// The leading 12 bits of the significand. The product of two such numbers is exact.
static float leading_half(float x) { return as_float(as_uint(x) & ~0xfff); }

// A power whose exponent is nearly 1/n, corrected by what that lacks.
BUILTIN float rootn(float x, int n) {
  float size = __builtin_fabsf(x), inverse = 1.0f / n, high = leading_half(inverse);
  float lack = (1 - high * n - (inverse - high) * n) * inverse, near = pow(size, inverse);
  bool is_ordinary = as_uint(near) - 1 < as_uint(FLT_MAX);
  float root = is_ordinary ? near + near * (lack * log(size)) : near;
  root = n == 1 ? size : n == -1 ? 1 / size : root;
  return n & 1 ? __builtin_copysignf(root, x) : n == 0 || x < 0 ? NAN : root;
}
WIDTHS(WITH_INTEGER_LANES, float, rootn)

// erfc(x) = exp(-x^2) * t * P(4t - 1), where t = 1 / (x + 2). The exponential is in three factors,
// so that its large part has an exact argument, and only the last product can be subnormal.
BUILTIN float erfc(float x) {
  float size = __builtin_fabsf(x) > 10.5f ? 10.5f : __builtin_fabsf(x), high = leading_half(size);
  float t = rough_quotient(1, size + 2), root = exp(-0.5f * high * high);
  float series = HORNER(4 * t - 1, 0x1.058672p+0f, 0x1.5fd390p-1f, 0x1.1e2d48p-2f, 0x1.2a7a4cp-5f,
                        -0x1.5ffc00p-6f, -0x1.a5e7b8p-8f, 0x1.867570p-9f, 0x1.8c113ep-11f,
                        -0x1.e453aap-12f);
  float tail = t * series * exp((high - size) * (high + size)) * root * root;
  return size < 0x1p-9f ? 1 - M_2_SQRTPI_F * x : x < 0 ? 2 - tail : tail;
}
WIDTHS(UNARY_LANES, float, erfc)

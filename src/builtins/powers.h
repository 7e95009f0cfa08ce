// exp, exp2 and exp10 of floats, whose results may be subnormal. Each polynomial is a minimax fit.

#include "polynomials.h"

static float limited(float x, float reach) { return x > reach ? reach : x < -reach ? -reach : x; }

// x * 2^power, in two steps, since 2^power may be out of range where the result is not.
static float times_power_of_two(float x, float power) {
  int whole = power, first = whole >> 1;
  return x * as_float((first + 127) << 23) * as_float((whole - first + 127) << 23);
}

// 2^x, for |x| up to a half.
static float small_exp2(float x) {
  return HORNER(x, 1, 0x1.62e430p-1f, 0x1.ebfbdcp-3f, 0x1.c6af7ap-5f, 0x1.3b2de0p-7f,
                    0x1.5f09a6p-10f, 0x1.416d18p-13f);
}

BUILTIN float exp2(float x) {
  x = limited(x, 160);
  float whole = __builtin_rintf(x);
  return times_power_of_two(small_exp2(x - whole), whole);
}

// Each logarithm of two is in two parts. The first is short, so that its product is exact.
#define LN2_HIGH 0x1.62e400p-1f
#define LN2_LOW 0x1.7f7d1cp-20f
#define LG2_HIGH 0x1.344200p-2f
#define LG2_LOW -0x1.95ec10p-19f

BUILTIN float exp(float x) {
  x = limited(x, 110);
  float whole = __builtin_rintf(x * M_LOG2E_F);
  float rest = multiply_add(whole, -LN2_LOW, multiply_add(whole, -LN2_HIGH, x));
  return times_power_of_two(HORNER(rest, 1, 1, 0x1.fffffcp-2f, 0x1.555492p-3f, 0x1.5558b0p-5f,
                           0x1.12398ap-7f, 0x1.6a4d70p-10f),
                whole);
}

BUILTIN float exp10(float x) {
  x = limited(x, 48);
  float whole = __builtin_rintf(x * 0x1.a934f0p+1f);
  float rest = multiply_add(whole, -LG2_LOW, multiply_add(whole, -LG2_HIGH, x));
  return times_power_of_two(HORNER(rest, 1, 0x1.26bb1cp+1f, 0x1.53524ap+1f, 0x1.046f9cp+1f, 0x1.2bd9fep+0f,
                           0x1.156a38p-1f, 0x1.a63d3ep-3f),
                whole);
}

WIDTHS(UNARY_LANES, float, exp) WIDTHS(UNARY_LANES, float, exp2) WIDTHS(UNARY_LANES, float, exp10)

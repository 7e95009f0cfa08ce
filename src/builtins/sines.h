// sin, cos and tan for floats, with neither a fused multiply-add nor 64-bit integers. A target
// first declares `upper_product`, which gives the upper word of a product.

#include "polynomials.h"

// An angle as quarters * pi/2 + rest, where the rest is within pi/4 of zero.
typedef struct {
  uint quarters;
  float rest;
} Angle;

// Cody and Waite's method. The first three parts of pi/2 have 14 bits, and so exact products.
static Angle reduce_small(float x) {
  float quarters = __builtin_rintf(x * M_2_PI_F);
  x = multiply_add(quarters, -0x1.922p+0f, x);
  x = multiply_add(quarters, 0x1.2afp-18f, x);
  x = multiply_add(quarters, -0x1.0b48p-34f, x);
  return (Angle){quarters, multiply_add(quarters, 0x1.ee59dap-50f, x)};
}

static uint shifted_pair(uint high, uint low, uint by) { return high << by | low >> 1 >> (31 - by); }

// Payne and Hanek's method. Only 96 bits of 2/pi matter: those before them add whole turns.
static Angle reduce_large(float x) {
  const uint all[] = {0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
  uint first_bit = (as_uint(x) >> 23) - 120, digits = (as_uint(x) & 0x7fffff) | 0x800000;
  uint words[4], skipped = first_bit / 32;
  _Pragma("unroll") for (int i = 0; i < 4; ++i) {
    words[i] = all[i];
    _Pragma("unroll") for (int k = 1; k < 5; ++k) words[i] = skipped >= k ? all[i + k] : words[i];
  }
  _Pragma("unroll") for (int i = 0; i < 3; ++i)
    words[i] = shifted_pair(words[i], words[i + 1], first_bit % 32);

  // The number of quarters, with 2 bits before the point and 62 after it.
  uint middle = digits * words[1], low = middle + upper_product(digits, words[2]);
  uint high = digits * words[0] + upper_product(digits, words[1]) + (low < middle);
  uint is_over = (int)(high << 2) >> 31, quarters = (high >> 30) - is_over;
  high = shifted_pair(high, low, 2) ^ is_over, low = low << 2 ^ is_over;
  // No float is within 2^-31 quarters of a whole number of them.
  uint zeros = __builtin_clz(high | 1);
  uint radians = upper_product(shifted_pair(high, low, zeros), 0xc90fdaa2);
  return (Angle){quarters, radians * as_float((127 - 31 - zeros) << 23 | is_over << 31)};
}

// Reduces |x|, by the cheaper method where that is exact enough.
static Angle reduce(float x) {
  uint size = as_uint(x) & INT_MAX;
  if (__builtin_expect(size < as_uint(1024.0f), 1))
    return reduce_small(as_float(size));
  Angle angle = reduce_large(as_float(size));
  return (Angle){angle.quarters, size < as_uint(INFINITY) ? angle.rest : NAN};
}

static float with_sign_flipped(float x, uint top_bit) {
  return as_float(as_uint(x) ^ (top_bit & INT_MIN));
}

static float sine(uint quarters, float x) {
  float square = x * x;
  float series = HORNER(square, -0x1.555546p-3f, 0x1.110778p-7f, -0x1.9953a6p-13f);
  float cosine = HORNER(square, 1, -0.5f, 0x1.55554ap-5f, -0x1.6c0c28p-10f, 0x1.99e80cp-16f);
  return with_sign_flipped(quarters & 1 ? cosine : multiply_add(x * square, series, x), quarters << 30);
}

BUILTIN float sin(float x) {
  Angle angle = reduce(x);
  return with_sign_flipped(sine(angle.quarters, angle.rest), as_uint(x));
}

BUILTIN float cos(float x) {
  Angle angle = reduce(x);
  return sine(angle.quarters + 1, angle.rest);
}

BUILTIN float tan(float x) {
  Angle angle = reduce(x);
  float square = angle.rest * angle.rest;
  float series = HORNER(square, 0x1.5554dcp-2f, 0x1.112e4cp-3f, 0x1.b578c6p-5f, 0x1.90c998p-6f,
                        0x1.922e96p-9f, 0x1.348bd8p-7f);
  float near = multiply_add(angle.rest * square, series, angle.rest);
  return with_sign_flipped(angle.quarters & 1 ? rough_quotient(-1, near) : near, as_uint(x));
}

WIDTHS(UNARY_LANES, float, sin) WIDTHS(UNARY_LANES, float, cos) WIDTHS(UNARY_LANES, float, tan)

#define SINCOS_IN(space, type)                                                                     \
  BUILTIN type sincos(type x, space type *cosine) {                                                \
    *cosine = cos(x);                                                                              \
    return sin(x);                                                                                 \
  }
#define SINCOS(n, first, second, type) SINCOS_IN(private, type##n) SHARED_SPACES(SINCOS_IN, type##n)
SINCOS(, , , float)
WIDTHS(SINCOS, float)

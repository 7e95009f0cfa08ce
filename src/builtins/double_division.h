// Correctly rounded quotients and square roots of doubles, for a device that promises neither.
//
// Floats estimate about 18 bits at a time, and integers keep the exact remainder. No double is
// computed with, so subnormal numbers are right too.

#include "polynomials.h"

#define HELPER static __attribute__((always_inline))
// Clang would turn tests of a double's own bits into comparisons, which a device may flush.
#define ON_BITS static __attribute__((noinline))
#define SIGN (1ul << 63)
#define INFINITE (0x7fful << 52)
#define UNDEFINED (0xffful << 51)

// digits * 2^(power - 1075), where the digits have 53 bits.
typedef struct {
  ulong digits;
  int power;
} Unpacked;

// `size` is finite, and above zero.
HELPER Unpacked unpack(ulong size) {
  int biased = size >> 52, shift = biased ? 0 : __builtin_clzl(size | 1) - 11;
  ulong digits = (size << shift & (1ul << 52) - 1) | 1ul << 52;
  return (Unpacked){digits, biased ? biased : 1 - shift};
}

HELPER int nearest(float x) { return __builtin_rintf(x); }

ON_BITS ulong quotient_of(ulong a, ulong b) {
  ulong sign = (a ^ b) & SIGN;
  a &= ~SIGN, b &= ~SIGN;
  if (a - 1 >= INFINITE - 1 || b - 1 >= INFINITE - 1)
    return a > INFINITE || b > INFINITE || a == b ? UNDEFINED : sign | (a > b ? INFINITE : 0);

  Unpacked x = unpack(a), y = unpack(b);
  bool is_less = x.digits < y.digits;
  int biased = x.power - y.power + 1023 - is_less;
  ulong rest = x.digits << is_less, digits = 0;
  float inverse = rough_quotient(0x1p18f, (int)(y.digits >> 24));
  // Each estimate is off by less than one, so the remainder stays within the divisor.
  _Pragma("unroll") for (int step = 0; step < 3; ++step) {
    long more = nearest((int)(rest >> 24) * inverse);
    rest = (rest << 18) - more * y.digits;
    digits = (digits << 18) + more;
  }
  digits = (digits - ((long)rest < 0)) | (rest != 0);

  // Two of the 55 bits are only for rounding. The leading one adds to the exponent.
  int lost = biased > 0 ? 2 : biased > -56 ? 3 - biased : 59;
  ulong rounded = (digits + (1ul << (lost - 1)) - 1 + (digits >> lost & 1)) >> lost;
  ulong size = ((ulong)(biased > 0 ? biased - 1 : 0) << 52) + rounded;
  return sign | (biased < 0x7ff ? size : INFINITE);
}

ON_BITS ulong root_of(ulong a) {
  if (a - 1 >= INFINITE - 1)
    return a << 1 == 0 || a == INFINITE ? a : UNDEFINED;

  Unpacked x = unpack(a);
  ulong square = x.digits << (~x.power & 1);
  float leading = (int)(square >> 24), inverse = __inverse_sqrt(leading);
  // Each step of Newton's method adds 17 bits, and leaves the root off by less than one.
  ulong root = nearest(leading * inverse * 0x1p5f);
  root = (root << 17) + nearest((int)((square >> 14) - root * root) * inverse * 0x1p11f);
  root = (root << 17) + nearest((int)(((square << 20) - root * root) >> 9) * inverse * 0x1p3f);
  root -= (long)((square << 54) - root * root) < 0;
  // No root is halfway between two doubles.
  return ((ulong)((x.power + 1021) >> 1) << 52) + ((root + 1) >> 1);
}

BUILTIN double __ocl_divide(double a, double b) {
  return as_double(quotient_of(as_ulong(a), as_ulong(b)));
}

BUILTIN double __ocl_sqrt(double x) { return as_double(root_of(as_ulong(x))); }

#undef HELPER
#undef ON_BITS
#undef SIGN
#undef INFINITE
#undef UNDEFINED

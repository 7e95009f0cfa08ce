// A fused multiply-add from plain products and sums, for devices that may round twice.
//
// The product is made exact as two numbers (Dekker), and so is each sum (Knuth). Rounding the
// small terms' sum to odd then lets the last addition round correctly (Boldo and Melquiond).

#define FMA(real, word, fraction_bits, bias)                                                       \
  static BUILTIN int exponent(real x) {                                                            \
    return (int)(as_##word(x) >> fraction_bits) & (2 * bias + 1);                                  \
  }                                                                                                \
  static BUILTIN real with_exponent(real x, int biased) {                                          \
    return as_##real(as_##word(x) + ((word)(biased - exponent(x)) << fraction_bits));              \
  }                                                                                                \
  /* In two steps, since 2^by may be out of range where the result is not. */                      \
  static BUILTIN real scale(real x, int by) {                                                      \
    by = by < 2 - 2 * bias ? 2 - 2 * bias : by > 2 * bias ? 2 * bias : by;                         \
    return x * with_exponent((real)1, bias + by / 2) * with_exponent((real)1, bias + by - by / 2); \
  }                                                                                                \
  static BUILTIN real upper_half(real x) {                                                         \
    word unit = (word)1 << (fraction_bits / 2 + 1);                                                \
    return as_##real((as_##word(x) + unit / 2) & -unit);                                           \
  }                                                                                                \
  static BUILTIN real lost_in_sum(real x, real y) {                                                \
    real sum = x + y, part = sum - x;                                                              \
    return (x - (sum - part)) + (y - part);                                                        \
  }                                                                                                \
  /* `excess` has the sign of what the result lacks in size. */                                    \
  static BUILTIN real exact_fma(real a, real b, real c, real *excess) {                            \
    real ah = upper_half(a), al = a - ah, bh = upper_half(b), bl = b - bh, product = a * b;        \
    real first = ah * bh - product + ah * bl + al * bh + al * bl;                                  \
    real second = lost_in_sum(product, c), small = first + second;                                 \
    real lost = lost_in_sum(first, second);                                                        \
    word bits = as_##word(small);                                                                  \
    if (lost != 0 && (bits & 1) == 0)                                                              \
      bits += (lost < 0) == (small < 0) ? 1 : -1;                                                  \
    real result = product + c + as_##real(bits), rest = lost_in_sum(product + c, as_##real(bits)); \
    *excess = result < 0 ? -rest : rest;                                                           \
    return result;                                                                                 \
  }                                                                                                \
  /* Makes a subnormal number normal, and returns its exponent without the bias. */                \
  static BUILTIN int normalize_exponent(real *x) {                                                 \
    int extra = exponent(*x) == 0 ? fraction_bits : 0;                                             \
    *x *= extra ? (real)((word)1 << fraction_bits) : 1;                                            \
    return exponent(*x) - bias - extra;                                                            \
  }                                                                                                \
  BUILTIN real __ocl_fma(real a, real b, real c) {                                                 \
    real na = a, nb = b, nc = c;                                                                   \
    int power = normalize_exponent(&na) + normalize_exponent(&nb);                                 \
    int gap = normalize_exponent(&nc) - power, far = 2 * fraction_bits + 8;                        \
    bool is_special = exponent(a) > 2 * bias || exponent(b) > 2 * bias || na == 0 || nb == 0;      \
    if (is_special || nc == 0)                                                                     \
      return is_special ? a * b + c : a * b;                                                       \
    if (gap > far || exponent(c) > 2 * bias)                                                       \
      return c;                                                                                    \
    /* Near 1 nothing overflows or underflows. A tiny c only breaks ties. */                       \
    nc = with_exponent(nc, bias + (gap < -far ? -far : gap));                                      \
    real excess, near = exact_fma(with_exponent(na, bias), with_exponent(nb, bias), nc, &excess);  \
    /* A subnormal result is rounded again, so it must not look like a tie unless it is one. */    \
    uint dropped = -exponent(near) - power;                                                        \
    word digits = as_##word(near) | (word)1 << fraction_bits, top = (word)1 << (8 * sizeof top - 1);\
    if (dropped <= fraction_bits && digits << (8 * sizeof top - 1 - dropped) == top && excess != 0)\
      near = as_##real(as_##word(near) + (excess > 0 ? 1 : -1));                                   \
    return scale(near, power);                                                                     \
  }

FMA(float, uint, 23, 127)
FMA(double, ulong, 52, 1023)
#undef FMA

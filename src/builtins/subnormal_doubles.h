// Arithmetic on doubles with gradual underflow, for a device that flushes subnormal numbers.
//
// Only integer operations touch a subnormal number. The device computes on copies that are scaled
// into the normal range, and the result is rounded once on its way back.

#define HELPER static __attribute__((always_inline))
#define SIGN (1ul << 63)
#define HIDDEN_BIT (1ul << 52)

HELPER int biased_exponent(double x) { return (int)(as_ulong(x) >> 52) & 0x7ff; }
HELPER double signed_as(double size, double x) {
  return as_double(as_ulong(size) | (as_ulong(x) & SIGN));
}

// Beside a number that is not tiny, a subnormal one is as good as zero.
HELPER bool is_tiny(double x) { return biased_exponent(x) < 100; }

// x times 2^600.
HELPER double lifted(double x) {
  double from_fraction = signed_as((double)(as_ulong(x) & ~SIGN) * 0x1p-474, x);
  return biased_exponent(x) ? x * 0x1p600 : from_fraction;
}

// x times 2^power, for a normal x. `excess` is how far the true size is above that of x.
HELPER double scaled(double x, int power, double excess) {
  int biased = biased_exponent(x) + power;
  ulong fraction = as_ulong(x) & (HIDDEN_BIT - 1);
  if (biased > 0)
    return signed_as(biased < 0x7ff ? as_double((ulong)biased << 52 | fraction) : INFINITY, x);
  int lost = biased < -54 ? 55 : 1 - biased;
  ulong all = fraction | HIDDEN_BIT, kept = all >> lost, rest = all - (kept << lost);
  ulong tie = 1ul << (lost - 1);
  bool rounds_up = rest > tie || (rest == tie && (excess == 0 ? kept & 1 : excess > 0));
  return signed_as(as_double(kept + rounds_up), x);
}

// x, scaled up if both are tiny. That keeps their order, and which integers they lie between.
double __ocl_subnormal_lift(double x, double other) {
  return is_tiny(x) && is_tiny(other) ? lifted(x) : x;
}

double __ocl_subnormal_add(double a, double b) {
  if (!is_tiny(a) || !is_tiny(b))
    return a + b;
  double sum = lifted(a) + lifted(b);
  return sum == 0 ? sum : scaled(sum, -600, 0);
}

double __ocl_subnormal_minnum(double a, double b) {
  return a != a || __ocl_subnormal_lift(b, a) < __ocl_subnormal_lift(a, b) ? b : a;
}

double __ocl_subnormal_maxnum(double a, double b) {
  return a != a || __ocl_subnormal_lift(b, a) > __ocl_subnormal_lift(a, b) ? b : a;
}

// The significand, from 1 to 2, of a finite number other than zero.
HELPER double significand(double x) {
  return as_double((as_ulong(is_tiny(x) ? lifted(x) : x) & (HIDDEN_BIT - 1)) | as_ulong(1.0));
}
HELPER int power_of(double x) {
  return (is_tiny(x) ? biased_exponent(lifted(x)) - 600 : biased_exponent(x)) - 1023;
}
// Clang would turn a test of x's own bits into a comparison with zero.
HELPER bool is_ordinary(double x) { return __ocl_subnormal_lift(x, x) != 0 && __builtin_isfinite(x); }

// The rounding error of a product, by Dekker's method.
HELPER double lost_in_product(double a, double b) {
  double ah = upper_half(a), al = a - ah, bh = upper_half(b), bl = b - bh;
  return ah * bh - a * b + ah * bl + al * bh + al * bl;
}

double __ocl_subnormal_mul(double a, double b) {
  if (!is_ordinary(a) || !is_ordinary(b))
    return __ocl_subnormal_lift(a, a) * __ocl_subnormal_lift(b, b);
  double plain = a * b;
  if (biased_exponent(a) && biased_exponent(b) && biased_exponent(plain) > 1)
    return plain;
  double x = significand(a), y = significand(b), sign = as_double(as_ulong(a) ^ as_ulong(b));
  return scaled(signed_as(x * y, sign), power_of(a) + power_of(b), lost_in_product(x, y));
}

// It stays a function, so that its own arithmetic is left as it is.
__attribute__((noinline)) BUILTIN double __ocl_subnormal_fma(double a, double b, double c) {
  bool is_zero = __ocl_subnormal_lift(c, c) == 0;
  if (!is_ordinary(a) || !is_ordinary(b)) {
    double product = __ocl_subnormal_lift(a, a) * __ocl_subnormal_lift(b, b);
    return product == 0 && !is_zero ? c : product + c;
  }
  int power = power_of(a) + power_of(b), gap = is_zero ? 0 : power_of(c) - power, far = 112;
  if (gap > far || !__builtin_isfinite(c))
    return c;
  double z = with_exponent(signed_as(significand(c), c), 1023 + (gap < -far ? -far : gap));
  double x = signed_as(significand(a), a), y = signed_as(significand(b), b), excess;
  double near = exact_fma(x, y, is_zero ? 0 : z, &excess);
  return near == 0 ? near : scaled(near, power, excess);
}

#undef HELPER
#undef SIGN

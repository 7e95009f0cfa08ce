// The maths functions of doubles, around versions that may flush subnormal numbers and use a quick
// fma. vulkan/lower/double_functions.rs sends the calls here.
//
// Each wrapper deals with the subnormal arguments and results, and looks at those only as bits.

#define WRAPPER(name, ...) BUILTIN double __wrapped_##name(__VA_ARGS__)
#define UNARY(name, result)                                                                        \
  WRAPPER(name, double x) { return result; }                                                       \
  WIDTHS(UNARY_LANES, double, __wrapped_##name)
#define BINARY_LANES(n, first, second, name)                                                       \
  BUILTIN double##n name(double##n a, double##n b) {                                               \
    return (double##n)(name(a.first, b.first), name(a.second, b.second));                          \
  }

// The sum is nearly always correctly rounded, and is exact if it is a product's own rounding error.
BUILTIN double __ocl_quick_fma(double a, double b, double c) {
  double sum = a * b + c, rest = lost_in_sum(a * b, c) + lost_in_product(a, b);
  return biased_exponent(rest) - 1u < 0x7fe ? sum + rest : sum;
}

// Its square is lost beside 1, and would be subnormal.
static bool is_negligible(double x) { return biased_exponent(x) < 512; }
static bool is_subnormal(double x) { return biased_exponent(x) == 0; }
static double lifted_if(bool is_wanted, double x) { return is_wanted ? lifted(x) : x; }

#define FLAT_AT_ZERO(name) UNARY(name, name(x))
FLAT_AT_ZERO(acos) FLAT_AT_ZERO(acosh) FLAT_AT_ZERO(acospi)
FLAT_AT_ZERO(cos) FLAT_AT_ZERO(cosh) FLAT_AT_ZERO(cospi)

#define LIKE_X(name) UNARY(name, is_negligible(x) ? x : name(x))
LIKE_X(asin) LIKE_X(asinh) LIKE_X(atan) LIKE_X(atanh) LIKE_X(expm1)
LIKE_X(log1p) LIKE_X(sin) LIKE_X(sinh) LIKE_X(tan) LIKE_X(tanh)

#define SLOPED(name, slope) UNARY(name, is_negligible(x) ? __ocl_subnormal_mul(x, slope) : name(x))
SLOPED(asinpi, M_1_PI) SLOPED(atanpi, M_1_PI) SLOPED(erf, M_2_SQRTPI)
SLOPED(sinpi, M_PI) SLOPED(tanpi, M_PI)

#define LOGARITHM(name, of_two)                                                                    \
  UNARY(name, name(lifted_if(is_subnormal(x), x)) - (is_subnormal(x) ? 600 * of_two : 0))
LOGARITHM(log, M_LN2) LOGARITHM(log2, 1.0) LOGARITHM(log10, M_LN2 / M_LN10)

// A subnormal power is the square of a normal one.
static double squared_if(bool is_wanted, double x) { return is_wanted ? __ocl_subnormal_mul(x, x) : x; }
#define EXPONENTIAL(name, least) UNARY(name, squared_if(x < least, name(x < least ? x / 2 : x)))
EXPONENTIAL(exp, -708) EXPONENTIAL(exp10, -307.5)
UNARY(exp2, __ocl_subnormal_mul(exp2(x < -1000 ? x + 128 : x), x < -1000 ? 0x1p-128 : 1))

UNARY(cbrt, cbrt(lifted_if(is_subnormal(x), x)) * (is_subnormal(x) ? 0x1p-200 : 1))
UNARY(tgamma, is_negligible(x) ? 1 / x : tgamma(x))

// Near zero gamma(x) is 1 / x.
WRAPPER(lgamma, double x) {
  double near = lgamma(is_subnormal(x) ? lifted(x) : x);
  return is_subnormal(x) ? near + 600 * M_LN2 : near;
}
WIDTHS(UNARY_LANES, double, __wrapped_lgamma)

// Where erfc is subnormal, its asymptotic series has converged. The exponent is split so that its
// large part is exact.
WRAPPER(erfc, double x) {
  if (!(x > 26.5 && x < 28))
    return erfc(x);
  double t = 0.5 / (x * x), high = upper_half(x), series = 1;
  for (int odd = 13; odd > 0; odd -= 2)
    series = 1 - odd * t * series;
  double rest = (high - x) * (high + x), root = exp(-0.5 * high * high);
  series *= (1 + rest * (1 + rest * (0.5 + rest / 6))) * (0.5 * M_2_SQRTPI) / x;
  return __ocl_subnormal_mul(series * root, root);
}
WIDTHS(UNARY_LANES, double, __wrapped_erfc)

// The first round settles the sign and the special cases. If a subnormal number is involved, the
// second finds the root of the result. A loop spares the driver a second copy of the function.
#define POWER(name)                                                                                \
  WRAPPER(name, double x, double y) {                                                              \
    bool is_small = is_subnormal(x) && is_ordinary(x);                                             \
    double base = lifted_if(is_small, x), power = lifted_if(is_subnormal(y), y), first;            \
    _Pragma("nounroll") for (int round = 0;; ++round) {                                            \
      double result = name(base, power);                                                           \
      if (round == 1)                                                                              \
        return signed_as(__ocl_subnormal_mul(result, result), first);                              \
      if (result != result || !is_ordinary(x) || !(is_small || is_subnormal(result)))              \
        return result;                                                                             \
      first = result, base = as_double(as_ulong(x) & LONG_MAX);                                     \
      base = is_small ? sqrt(base) : base, power = is_small ? power : power / 2;                   \
    }                                                                                              \
  }                                                                                                \
  WIDTHS(BINARY_LANES, __wrapped_##name)
POWER(pow) POWER(powr)

WRAPPER(pown, double x, int n) { return __wrapped_pow(x, (double)n); }
WIDTHS(WITH_INTEGER_LANES, double, __wrapped_pown)

#define ANGLE(name, slope)                                                                         \
  WRAPPER(name, double y, double x) {                                                              \
    double ratio = y / x;                                                                          \
    if (biased_exponent(ratio) < 960 && as_long(x) > 0)                                            \
      return __ocl_subnormal_mul(ratio, slope);                                                    \
    bool are_small = is_negligible(x) && is_negligible(y);                                         \
    return name(lifted_if(are_small, y), lifted_if(are_small, x));                                 \
  }                                                                                                \
  WIDTHS(BINARY_LANES, __wrapped_##name)
ANGLE(atan2, 1.0) ANGLE(atan2pi, M_1_PI)

#define BOTH(n, first, second, space)                                                              \
  BUILTIN double##n __wrapped_sincos(double##n x, space double##n *cosine) {                       \
    *cosine = __wrapped_cos(x);                                                                    \
    return __wrapped_sin(x);                                                                       \
  }
#define BOTH_INTO(space, unused) BOTH(, , , space) WIDTHS(BOTH, space)
SHARED_SPACES(BOTH_INTO, ) BOTH_INTO(private, )

#undef WRAPPER
#undef UNARY

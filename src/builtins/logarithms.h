// log, pow and their relatives for floats, with no branch, table or division but pow's one.
//
// Each polynomial is a minimax fit, and holds whether or not a device fuses its multiply-adds.
// Infinities and NaNs are told by their bits, as a driver may assume that there are none.

#include "powers.h"

static bool is_nan(float x) { return as_uint(x) << 1 > as_uint(INFINITY) << 1; }

// A positive number as 2^power * (1 + fraction), where 1 + fraction is within sqrt(2) of 1.
typedef struct {
  float power, fraction;
  // Whether the number is positive and finite, so that the fields above are valid.
  bool is_ordinary;
  // Whether the device takes it for zero, as it may a subnormal number.
  bool is_zero;
} Split;

static Split split(float x) {
  bool is_tiny = x < FLT_MIN;
  uint bits = as_uint(x * (is_tiny ? 0x1p23f : 1));
  int power = (int)(bits - as_uint(M_SQRT1_2_F)) >> 23;
  return (Split){power - (is_tiny ? 23 : 0), as_float(bits - ((uint)power << 23)) - 1,
                 bits - 1 < as_uint(FLT_MAX), bits << 1 == 0};
}

static Split split_size(float x) { return split(as_float(as_uint(x) & INT_MAX)); }

// ln(1 + x) - x
static float log_tail(float x) {
  return x * x * HORNER(x, -0x1.fffffap-2f, 0x1.5556f2p-2f, -0x1.0004aap-2f, 0x1.98d31cp-3f,
                            -0x1.535b9cp-3f, 0x1.318132p-3f, -0x1.250a66p-3f, 0x1.65e20ap-4f);
}

static float log_or_special(float x, Split parts, float result) {
  float special = parts.is_zero ? -INFINITY : as_int(x) < 0 ? NAN : x;
  return parts.is_ordinary ? result : special;
}

BUILTIN float log(float x) {
  Split parts = split(x);
  float near = parts.fraction + log_tail(parts.fraction);
  return log_or_special(x, parts, multiply_add(parts.power, M_LN2_F, near));
}

// The linear term is added last and unrounded, so that only the smaller terms are rounded twice.
BUILTIN float log2(float x) {
  Split parts = split(x);
  float small = multiply_add(parts.fraction, 0x1.c551dap-2f, log_tail(parts.fraction) * M_LOG2E_F);
  return log_or_special(x, parts, parts.power + (parts.fraction + small));
}

BUILTIN float log10(float x) {
  Split parts = split(x);
  float small = multiply_add(parts.fraction, -0x1.0d213ap-4f, log_tail(parts.fraction) * M_LOG10E_F);
  float near = multiply_add(parts.fraction, 0.5f, multiply_add(parts.power, LG2_LOW, small));
  return log_or_special(x, parts, multiply_add(parts.power, LG2_HIGH, near));
}

// The leading 12 bits of the significand. The product of two such numbers is exact.
static float head(float x) { return as_float(as_uint(x) & ~0xfff); }

// |x|^y, for any y but a NaN. The logarithm needs 28 bits, so it is a head and a tail.
static float power_of_size(float x, float y) {
  Split parts = split_size(x);
  // ln(1 + f) = 2 atanh(s), where s = f / (2 + f).
  float f = parts.fraction, f_head = head(f), inverse = rough_quotient(1, 2 + f);
  float s_head = head(f * inverse);
  float rest = multiply_add(-s_head, f_head, multiply_add(-2, s_head, f));
  float s_tail = multiply_add(-s_head, f - f_head, rest) * inverse;
  float s = s_head + s_tail, square = s * s;
  float series = HORNER(square, 0x1.55557ap-2f, 0x1.995ed2p-3f, 0x1.31e134p-3f);
  float high = s_head * 0x1.716p+1f;
  float low = multiply_add(multiply_add(s * square, series, s_tail), 2 * M_LOG2E_F,
                           s_head * -0x1.7135a8p-12f);
  float log_head = head(parts.power + high + low), log_tail = parts.power - log_head + high + low;

  // The sign is told by its bit, since a comparison may flush a subnormal number.
  bool is_negative = as_int(y) < 0;
  y = limited(y, 0x1p32f);
  float exact = head(y) * log_head, small = multiply_add(y - head(y), log_head, y * log_tail);
  float total = limited(exact + small, 160), whole = __builtin_rintf(total);
  float result = times_power_of_two(small_exp2(total == exact + small ? exact - whole + small : 0), whole);
  return parts.is_ordinary ? result : parts.is_zero == is_negative ? INFINITY : 0;
}

// x^y, from |x|^y.
static float signed_power(float x, float y, float size) {
  bool is_whole = __builtin_truncf(y) == y;
  bool is_odd = is_whole && __builtin_truncf(y * 0.5f) != y * 0.5f;
  bool is_complex = !is_whole && x < 0 && as_uint(x) != as_uint(-INFINITY);
  float result = as_float(as_uint(size) | (is_odd ? as_uint(x) & INT_MIN : 0));
  return is_complex ? NAN : result;
}

BUILTIN float pow(float x, float y) {
  float result = is_nan(x) || is_nan(y) ? NAN : signed_power(x, y, power_of_size(x, y));
  return y == 0 || x == 1 ? 1 : result;
}

BUILTIN float powr(float x, float y) {
  bool is_infinite_power = as_uint(y) << 1 == as_uint(INFINITY) << 1;
  bool is_undecided = y == 0 ? !split_size(x).is_ordinary : x == 1 && is_infinite_power;
  return x < 0 || is_nan(x) || is_nan(y) || is_undecided ? NAN : power_of_size(x, y);
}

WIDTHS(UNARY_LANES, float, log) WIDTHS(UNARY_LANES, float, log2) WIDTHS(UNARY_LANES, float, log10)
WIDTHS(EACH_LANE, pow) WIDTHS(EACH_LANE, powr)

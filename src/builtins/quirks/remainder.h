// fmod, remainder and remquo of floats, in integers. See remainder.rs and underflow.rs.

// The quotient is rounded to the nearest whole number, or else towards zero.
static __attribute__((always_inline)) float what_remains(float x, float y, bool is_nearest,
                                                         private int *quotient) {
  uint size_x = as_uint(x) & 0x7fffffff, size_y = as_uint(y) & 0x7fffffff, inf = as_uint(INFINITY);
  int power_x = size_x >> 23 ?: 1, power_y = size_y >> 23 ?: 1;
  *quotient = 0;
  if (size_x >= inf || size_y > inf || size_y == 0)
    return NAN;
  if (size_y == inf || power_x < power_y - 1)
    return x;

  // Long division, in units of half the last place of y. Seven more bits fit a word.
  int unit = power_y - 1;
  uint rest = size_x - ((power_x - 1) << 23), divisor = 2 * (size_y - (unit << 23)), count = 0;
  int left = power_x - unit;
  do {
    int step = left < 7 ? left : 7;
    rest <<= step, left -= step;
    count = (count << step) + rest / divisor;
    rest %= divisor;
  } while (left > 0);
  bool rounds_up = is_nearest && 2 * rest + (count & 1) > divisor;
  rest = rounds_up ? divisor - rest : rest;
  count = (count + rounds_up) & 0x7f;
  *quotient = (as_int(x) ^ as_int(y)) < 0 ? -count : count;

  int normal = as_int((float)rest) + (unit - 150) * (1 << 23);
  uint size = rest == 0 ? 0 : normal >= 1 << 23 ? normal : rest << unit >> 1;
  return as_float(size | ((as_uint(x) & 1u << 31) ^ (uint)rounds_up << 31));
}

BUILTIN float remquo(float x, float y, private int *quotient) {
  return what_remains(x, y, true, quotient);
}

BUILTIN float fmod(float x, float y) {
  int quotient;
  return what_remains(x, y, false, &quotient);
}
WIDTHS(EACH_LANE, fmod)

BUILTIN float remainder(float x, float y) {
  int quotient;
  return remquo(x, y, &quotient);
}
WIDTHS(EACH_LANE, remainder)

#define REMQUO_INTO(space, n)                                                                      \
  BUILTIN float##n remquo(float##n x, float##n y, space int##n *quotient) {                        \
    int##n own;                                                                                    \
    float##n rest = remquo(x, y, &own);                                                            \
    *quotient = own;                                                                               \
    return rest;                                                                                   \
  }
#define REMQUO(n, first, second, ...)                                                              \
  BUILTIN float##n remquo(float##n x, float##n y, private int##n *quotient) {                      \
    __typeof__(quotient->first + 0) low;                                                           \
    __typeof__(quotient->second + 0) high;                                                         \
    float##n rest = (float##n)(remquo(x.first, y.first, &low), remquo(x.second, y.second, &high)); \
    *quotient = (int##n)(low, high);                                                               \
    return rest;                                                                                   \
  }                                                                                                \
  SHARED_SPACES(REMQUO_INTO, n)
SHARED_SPACES(REMQUO_INTO, )
WIDTHS(REMQUO)

// Each row has two arguments, the right result, and the ulps allowed. A work-item whose own result is
// further off reports its first argument and that result.

static bool is_nan(ulong bits) { return bits << 1 > 0xffeul << 52; }

static bool is_near(ulong own, ulong right, ulong ulps) {
  if (is_nan(own) || is_nan(right))
    return is_nan(own) == is_nan(right);
  return abs_diff(own, right) <= ulps;
}

#define CHECK(name, ...)                                                                           \
  kernel void check_##name(global ulong4 *rows, global ulong2 *faults) {                           \
    ulong4 row = rows[get_global_id(0)];                                                           \
    double x = as_double(row.x), y = as_double(row.y);                                             \
    ulong own = as_ulong(name(__VA_ARGS__));                                                       \
    if (!is_near(own, row.z, row.w))                                                               \
      faults[get_global_id(0)] = (ulong2)(row.x | !row.x, own);                                    \
  }

CHECK(sin, x) CHECK(cos, x) CHECK(tan, x) CHECK(asin, x) CHECK(acos, x) CHECK(atan, x)
CHECK(sinh, x) CHECK(tanh, x) CHECK(cbrt, x) CHECK(exp, x) CHECK(exp2, x) CHECK(exp10, x)
CHECK(expm1, x) CHECK(log, x) CHECK(log10, x) CHECK(log1p, x) CHECK(erf, x) CHECK(erfc, x)
CHECK(tgamma, x) CHECK(pow, x, y) CHECK(atan2, x, y)

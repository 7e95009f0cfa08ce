// The built-ins that go with read_imageh and write_imageh. Each is computed in float.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define CONVERT(n, to, from)                                                                       \
  BUILTIN to##n convert_##to##n(from##n x) { return CAST(x, to##n); }
#define CONVERT_BOTH_WAYS(n, type) CONVERT(n, half, type) CONVERT(n, type, half)
#define WIDE(n, x) CAST(x, float##n)
#define UNARY(n, f)                                                                                \
  BUILTIN half##n f(half##n x) { return CAST(f(WIDE(n, x)), half##n); }
#define BINARY(n, f)                                                                               \
  BUILTIN half##n f(half##n x, half##n y) { return CAST(f(WIDE(n, x), WIDE(n, y)), half##n); }
#define TERNARY(n, f)                                                                              \
  BUILTIN half##n f(half##n x, half##n y, half##n z) {                                             \
    return CAST(f(WIDE(n, x), WIDE(n, y), WIDE(n, z)), half##n);                                   \
  }

#define COMPARE(n, result, f, test) BUILTIN result f(half##n x, half##n y) { return test; }
#define CLASSIFY(n, result, f, test) BUILTIN result f(half##n x) { return test; }

// The product is exact as a float. Rounding the sum to odd keeps the second rounding right.
#define FUSED(n)                                                                                   \
  BUILTIN half##n fma(half##n x, half##n y, half##n z) {                                           \
    float##n product = WIDE(n, x) * WIDE(n, y), sum = product + WIDE(n, z), part = sum - product;  \
    float##n lost = (product - (sum - part)) + (WIDE(n, z) - part);                                \
    int##n bits = as_int##n(sum), step = (lost < 0) == (sum < 0) ? (int##n)1 : (int##n)-1;         \
    bits = (lost < 0 || lost > 0) && (bits & 1) == 0 ? bits + step : bits;                         \
    return CAST(as_float##n(bits), half##n);                                                       \
  }

#define ANY_WIDTH(n, truth)                                                                        \
  CONVERT_BOTH_WAYS(n, float) CONVERT_BOTH_WAYS(n, int) CONVERT_BOTH_WAYS(n, uint)                 \
  CONVERT_BOTH_WAYS(n, short) CONVERT_BOTH_WAYS(n, ushort)                                         \
  CONVERT_BOTH_WAYS(n, char) CONVERT_BOTH_WAYS(n, uchar)                                           \
  BUILTIN half##n convert_half##n(half##n x) { return x; }                                         \
  UNARY(n, fabs) UNARY(n, floor) UNARY(n, ceil) UNARY(n, rint) UNARY(n, round) UNARY(n, trunc)     \
  UNARY(n, sign) UNARY(n, sqrt) UNARY(n, rsqrt) UNARY(n, cbrt) UNARY(n, exp) UNARY(n, exp2)        \
  UNARY(n, exp10) UNARY(n, expm1) UNARY(n, log) UNARY(n, log2) UNARY(n, log10) UNARY(n, log1p)     \
  UNARY(n, sin) UNARY(n, cos) UNARY(n, tan) UNARY(n, asin) UNARY(n, acos) UNARY(n, atan)           \
  UNARY(n, sinh) UNARY(n, cosh) UNARY(n, tanh) UNARY(n, erf)                                       \
  BINARY(n, fmin) BINARY(n, fmax) BINARY(n, min) BINARY(n, max) BINARY(n, pow) BINARY(n, powr)     \
  BINARY(n, fmod) BINARY(n, hypot) BINARY(n, atan2) BINARY(n, copysign) BINARY(n, step)            \
  TERNARY(n, mad) TERNARY(n, mix) TERNARY(n, clamp) TERNARY(n, smoothstep) FUSED(n)                \
  COMPARE(n, truth, isequal, x == y) COMPARE(n, truth, isnotequal, x != y)                         \
  COMPARE(n, truth, isless, x < y) COMPARE(n, truth, islessequal, x <= y)                          \
  COMPARE(n, truth, isgreater, x > y) COMPARE(n, truth, isgreaterequal, x >= y)                    \
  CLASSIFY(n, truth, isnan, x != x) CLASSIFY(n, truth, isinf, fabs(x) == (half)INFINITY)           \
  CLASSIFY(n, truth, isfinite, fabs(x) < (half)INFINITY)                                           \
  BUILTIN half##n select(half##n x, half##n y, short##n c) { return c ? y : x; }                   \
  BUILTIN half##n select(half##n x, half##n y, ushort##n c) { return c ? y : x; }

#define GEOMETRIC(n)                                                                               \
  UNARY(n, normalize)                                                                              \
  BUILTIN half dot(half##n x, half##n y) { return dot(WIDE(n, x), WIDE(n, y)); }                   \
  BUILTIN half length(half##n x) { return length(WIDE(n, x)); }                                    \
  BUILTIN half distance(half##n x, half##n y) { return distance(WIDE(n, x), WIDE(n, y)); }

#define LOAD(n, space)                                                                             \
  BUILTIN half##n vload##n(size_t offset, const space half *from) {                                \
    return as_half##n(vload##n(offset, (const space ushort *)from));                               \
  }
#define LOAD_AND_STORE(n, space)                                                                   \
  LOAD(n, space)                                                                                   \
  BUILTIN void vstore##n(half##n x, size_t offset, space half *to) {                               \
    vstore##n(as_ushort##n(x), offset, (space ushort *)to);                                        \
  }

#define SPLAT(n, f)                                                                                \
  BUILTIN half##n f(half##n x, half y) { return f(x, (half##n)y); }
#define VECTOR(n)                                                                                  \
  ANY_WIDTH(n, short##n) SPLAT(n, fmin) SPLAT(n, fmax) SPLAT(n, min) SPLAT(n, max)                 \
  LOAD(n, constant) LOAD_AND_STORE(n, global) LOAD_AND_STORE(n, local) LOAD_AND_STORE(n, private)  \
  BUILTIN half##n mix(half##n x, half##n y, half a) { return mix(x, y, (half##n)a); }              \
  BUILTIN half##n clamp(half##n x, half lo, half hi) { return clamp(x, (half##n)lo, (half##n)hi); }

#define CAST(x, type) (type)(x)
ANY_WIDTH(, int) GEOMETRIC()
#undef CAST
#define CAST(x, type) __builtin_convertvector(x, type)
VECTOR(2) VECTOR(3) VECTOR(4) VECTOR(8) VECTOR(16)
GEOMETRIC(2) GEOMETRIC(3) GEOMETRIC(4)

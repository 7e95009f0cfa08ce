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

#define ANY_WIDTH(n)                                                                               \
  CONVERT_BOTH_WAYS(n, float) CONVERT_BOTH_WAYS(n, int) CONVERT_BOTH_WAYS(n, uint)                 \
  CONVERT_BOTH_WAYS(n, short) CONVERT_BOTH_WAYS(n, ushort)                                         \
  CONVERT_BOTH_WAYS(n, char) CONVERT_BOTH_WAYS(n, uchar)                                           \
  UNARY(n, fabs) UNARY(n, floor) UNARY(n, ceil) UNARY(n, rint) UNARY(n, round) UNARY(n, trunc)     \
  UNARY(n, sign) UNARY(n, sqrt) UNARY(n, rsqrt) UNARY(n, cbrt) UNARY(n, exp) UNARY(n, exp2)        \
  UNARY(n, exp10) UNARY(n, log) UNARY(n, log2) UNARY(n, log10) UNARY(n, sin) UNARY(n, cos)         \
  UNARY(n, tan) UNARY(n, tanh) UNARY(n, atan) UNARY(n, normalize)                                  \
  BINARY(n, fmin) BINARY(n, fmax) BINARY(n, min) BINARY(n, max) BINARY(n, pow) BINARY(n, powr)     \
  BINARY(n, fmod) BINARY(n, hypot) BINARY(n, atan2) BINARY(n, copysign) BINARY(n, step)            \
  TERNARY(n, mad) TERNARY(n, mix) TERNARY(n, clamp) TERNARY(n, smoothstep)                         \
  BUILTIN half dot(half##n x, half##n y) { return dot(WIDE(n, x), WIDE(n, y)); }                   \
  BUILTIN half length(half##n x) { return length(WIDE(n, x)); }                                    \
  BUILTIN half distance(half##n x, half##n y) { return distance(WIDE(n, x), WIDE(n, y)); }

#define SPLAT(n, f)                                                                                \
  BUILTIN half##n f(half##n x, half y) { return f(x, (half##n)y); }
#define VECTOR(n)                                                                                  \
  ANY_WIDTH(n) SPLAT(n, fmin) SPLAT(n, fmax) SPLAT(n, min) SPLAT(n, max)                           \
  BUILTIN half##n mix(half##n x, half##n y, half a) { return mix(x, y, (half##n)a); }              \
  BUILTIN half##n clamp(half##n x, half lo, half hi) { return clamp(x, (half##n)lo, (half##n)hi); }

#define CAST(x, type) (type)(x)
ANY_WIDTH()
#undef CAST
#define CAST(x, type) __builtin_convertvector(x, type)
VECTOR(2) VECTOR(3) VECTOR(4)

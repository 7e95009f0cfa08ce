// Functions of floats, for a device that keeps subnormal numbers.

#define KERNEL(name, result)                                                                       \
  kernel void of_##name(global float2 *in, global float *out) {                                    \
    float x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;                                  \
    int power;                                                                                     \
    out[get_global_id(0)] = result;                                                                \
  }
#define UNARY(name) KERNEL(name, name(x))
#define BINARY(name) KERNEL(name, name(x, y))
#define WITH_INTEGER(name) KERNEL(name, name(x, (int)y))

KERNEL(quotient, x / y) KERNEL(frexp, frexp(x, &power) + 2 * power) KERNEL(fma, fma(x, y, x))
BINARY(half_divide) BINARY(atan2) BINARY(atan2pi) BINARY(fmod) BINARY(hypot) BINARY(pow) BINARY(powr)
WITH_INTEGER(ldexp) WITH_INTEGER(rootn) WITH_INTEGER(pown)
UNARY(erfc) UNARY(erf) UNARY(exp) UNARY(exp2) UNARY(exp10) UNARY(expm1) UNARY(cbrt) UNARY(logb)
UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p) UNARY(sqrt) UNARY(rsqrt) UNARY(sin) UNARY(tan)
UNARY(asin) UNARY(atan) UNARY(sinh) UNARY(tanh) UNARY(asinh) UNARY(atanh) UNARY(floor) UNARY(ceil)

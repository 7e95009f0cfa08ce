// The scalar built-ins on half that cannot be had from their overloads for float or ushort.
// half_builtins.rs makes all the others.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

static ushort magnitude(half x) { return as_ushort(x) & 0x7fff; }
static half from_bits(int bits) { return as_half((ushort)bits); }

BUILTIN half fabs(half x) { return from_bits(magnitude(x)); }
BUILTIN half copysign(half x, half y) { return from_bits(magnitude(x) | (as_ushort(y) & 0x8000)); }
BUILTIN half nan(ushort code) { return from_bits(0x7e00 | (code & 0x1ff)); }
BUILTIN int signbit(half x) { return as_ushort(x) >> 15; }
BUILTIN int isnormal(half x) { return magnitude(x) >= 0x400 && magnitude(x) < 0x7c00; }

BUILTIN half nextafter(half x, half y) {
  float from = x, to = y;
  if (from == to || from != from || to != to)
    return from != from ? x : y;
  if (from == 0)
    return copysign(from_bits(1), y);
  return from_bits(as_ushort(x) + ((to > from) == (from > 0) ? 1 : -1));
}

// The product is exact as a float. Rounding the sum to odd keeps the second rounding right.
BUILTIN float __fma_of_halves(float x, float y, float z) {
  float product = x * y, sum = product + z, part = sum - product;
  float lost = (product - (sum - part)) + (z - part);
  int bits = as_int(sum);
  if ((lost < 0 || lost > 0) && (bits & 1) == 0)
    bits += (lost < 0) == (sum < 0) ? 1 : -1;
  return as_float(bits);
}

// Each rounds to the nearest half, and takes one step if that is on the wrong side.
#define DIRECTED(type)                                                                             \
  BUILTIN half __to_half_rtp(type x) {                                                             \
    half near = x;                                                                                 \
    return from_bits(as_ushort(near) + (near < x ? (x > 0 ? 1 : -1) : 0));                         \
  }                                                                                                \
  BUILTIN half __to_half_rtn(type x) { return -__to_half_rtp(-x); }                                \
  BUILTIN half __to_half_rtz(type x) {                                                             \
    half near = x;                                                                                 \
    return from_bits(as_ushort(near) - (x > 0 ? near > x : near < x));                             \
  }
DIRECTED(float)
#ifdef cl_khr_fp64
DIRECTED(double)
#endif
#undef DIRECTED

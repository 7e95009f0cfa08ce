#include "words.h"

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define INTEGERS(type, put)                                                                        \
  KERNEL(integers_##type) {                                                                        \
    START;                                                                                         \
    long8 raw = as_long8(vload16(0, in)) >> in[0] % 4 * 20;                                        \
    type a = raw.s1, b = raw.s2, c = raw.s3, divisor = (b >> in[1] % 7 & ~3) | 2;                  \
    put(abs(a)), put(abs_diff(a, b)), put(add_sat(a, b)), put(sub_sat(a, b)), put(hadd(a, b));     \
    put(rhadd(a, b)), put(clz(a)), put(clz((type)(a & b & c & 3))), put(popcount(a));              \
    put(mul_hi(a, b)), put(mad_sat(a, b, c)), put(max(a, b)), put(min(a, b)), put(rotate(a, b));   \
    put((type)(a / divisor)), put((type)(a % divisor)), put((type)(a >> (b & 7)));                 \
    put(bitselect(a, b, c)), put(select(a, b, (type)(c & 1)));                                     \
    put(convert_char_sat(a)), put(convert_ushort_sat(a)), put(convert_int_sat(a));                 \
    PUT_FLOAT(a), PUT_FLOAT(convert_float_rtz(a)), PUT_FLOAT(convert_float_rtp(a));                \
    put(convert_##type##_sat_rte(number(in[2], 70))), put(convert_##type##_sat(special(in[3])));   \
    type##8 wide = convert_##type##8(raw);                                                         \
    EACH(put, type, 8, add_sat(wide, wide.s76543210) ^ (wide < a ? wide : rotate(wide, wide)));    \
    PUT(any(convert_int8(wide.s00112233)))   , PUT(all(wide.lo != a));                             \
  }
INTEGERS(char, PUT)
INTEGERS(uchar, PUT)
INTEGERS(short, PUT)
INTEGERS(ushort, PUT)
INTEGERS(int, PUT)
INTEGERS(uint, PUT)
INTEGERS(long, PUT_LONG)
INTEGERS(ulong, PUT_LONG)

KERNEL(wide_vectors) {
  START;
  uint16 a = vload16(0, in);
  uint8 picks = a.odd % 16;
  EACH(PUT, uint, 8, shuffle(a, picks) + shuffle2(a.lo, a.even, picks));
  EACH(PUT, uchar, 16, convert_uchar16_sat(as_int16(a) >> 22));
  EACH(PUT_FLOAT, float, 16, fmax(convert_float16(a >> 8), 4e6f) * 2);
  PUT(mul24(as_int(a.s0) >> 17, as_int(a.s1) >> 17)), PUT_LONG(upsample(a.s2, a.s3));
}

KERNEL(exact_floats) {
  START;
  float a = special(in[0]), b = special(in[1]), whole;
  int power = 0;
  PUT_FLOAT(floor(a)), PUT_FLOAT(ceil(a)), PUT_FLOAT(trunc(a)), PUT_FLOAT(rint(a));
  PUT_FLOAT(round(a)), PUT_FLOAT(fabs(a)), PUT_FLOAT(copysign(a, isnan(b) ? 1 : b));
  PUT(fmin(a, b) == a), PUT(fmax(a, b) == a), PUT_FLOAT(sign(a)), PUT_FLOAT(-a);
  PUT_FLOAT(modf(a, &whole)), PUT_FLOAT(whole), PUT_FLOAT(frexp(a, &power)), PUT(power);
  PUT(isnan(a)), PUT(isinf(a)), PUT(isfinite(a)), PUT(isnormal(a)), PUT(!isnan(a) && signbit(a));
  PUT(isordered(a, b)), PUT(isunordered(a, b)), PUT(islessgreater(a, b));
  PUT(a < b), PUT(!(a >= b)), PUT(a != b), PUT(a == b), PUT_FLOAT(a * 0), PUT_FLOAT(a - a);
}

KERNEL(fused) {
  START;
  for (int i = 0; i < 14; ++i) {
    float a = number(in[i], 30), b = number(in[i + 1], 30), c = number(in[i + 2], 60);
    PUT_FLOAT(fma(a, b, c)), PUT_FLOAT(fma(a, b, -(a * b)));
    // The product is a tie, which only c can break.
    PUT_FLOAT(fma(4097.0f + 2 * (in[i] & 255), 4097, c));
    double x = a * (1 + b * 0x1p-40), y = b / 3.0;
    PUT_DOUBLE(fma(x, y, (double)c)), PUT_DOUBLE(fma(x, y, -(x * y)));
  }
  PUT_FLOAT(fma(special(in[0]), special(in[1]) + 3, special(in[2])));
  PUT_FLOAT(fma(FLT_MAX, 2.0f + (in[0] & 1), -FLT_MAX));
}

KERNEL(roots_and_quotients) {
  START;
  float whole = in[0] % 4096, power = as_float((in[1] % 100 + 77) << 23);
  PUT_FLOAT(sqrt(whole * whole * power * power));
  PUT_FLOAT(sqrt(in[2] & 1 ? INFINITY : in[2] & 2 ? -1 - whole : -0.0f));
  // Vulkan promises nothing for a divisor this large.
  PUT(round((whole + 1) * 0x1p115f / (0x1p127f + (in[3] & 1) * 0x1p104f) * 4096));
}

KERNEL(half_storage) {
  START;
  for (int i = 0; i < 8; ++i) {
    PUT_FLOAT(vload_half(i, (global half *)in));
    float x = i == 0 ? number(in[i], 100) : number(in[i] & (i & 1 ? ~0xfff : ~0), 26);
    global half *to = (global half *)out;
    vstore_half(x, 0, to), vstore_half_rtz(x, 1, to), vstore_half_rtp(x, 2, to);
    vstore_half_rtn(x, 3, to);
    vstore_half_rtp(x * 0x1.0000001p0, 4, to), vstore_half_rtn(x * 0x1.0000001p0, 5, to);
    out += 3;
  }
  EACH(PUT_FLOAT, float, 4, vloada_half4(1, (global half *)in));
}

KERNEL(doubles) {
  START;
  double a = number(in[0], 30) * (1 + in[1] * 0x1p-52), b = number(in[2], 30);
  PUT_DOUBLE(a + b), PUT_DOUBLE(a * b), PUT_DOUBLE(floor(a)), PUT_DOUBLE(round(a));
  PUT_DOUBLE(ceil(a)), PUT_DOUBLE(rint(a)), PUT_DOUBLE(trunc(a)), PUT_DOUBLE(fmin(a, b));
  PUT_FLOAT(a), PUT_LONG((long)a), PUT_DOUBLE(ldexp(a, in[3] % 99)), PUT(a < b);
  PUT_DOUBLE(ldexp(a, (int)in[4])), PUT_DOUBLE(ldexp(a, INT_MAX - (int)(in[4] % 3)));
  // PoCL drops the sign of a result that is too small.
  PUT_FLOAT(fabs(tgamma(-200.5f - in[5] % 99))), PUT_DOUBLE(tgamma(in[6] & 1 ? -0.0 : -401.5));
  PUT((int)round(100 * tgamma(in[7] % 9 - 4.5f)));
  // Rounding to a float hides the last places, in which libraries may differ.
  PUT_FLOAT(sin(a)), PUT_FLOAT(log(fabs(a))), PUT_FLOAT(pow(fabs(b), 0.3)), PUT_FLOAT(sqrt(a * a));
}

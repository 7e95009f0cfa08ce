// Each operation is done twice: by LLVM on a constant, and by the shader on the same number plus
// a zero that only the host knows. The result is the first line on which they differ.
// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan -cl-denorms-are-zero --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %run-vulkan %t.spv --kernel integers zero=0 line=0 --global 1 -o line=- | FileCheck %s
// RUN: %run-vulkan %t.spv --kernel reals zero=0 line=0 --global 1 -o line=- | FileCheck %s
// RUN: %run-vulkan %t.spv --kernel reals zero=1 line=0 --global 1 -o line=- | not FileCheck %s
// CHECK: line=0

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define INLINE static __attribute__((always_inline))

#define OVERFLOW(type, op) ({ type result; __builtin_##op##_overflow(a, b, &result) + 2ul * result; })
#define INTEGER(type, unsigned_type, bits)                                                         \
  INLINE ulong of_##type(type a, type b) {                                                         \
    type##4 lanes = (type##4)(a, b, a ^ b, 7);                                                     \
    return __builtin_clzg((unsigned_type)a, bits) + 3ul * __builtin_ctzg((unsigned_type)a, bits) + \
           5ul * __builtin_popcountg((unsigned_type)a) + 7ul * __builtin_bitreverse##bits(a) +     \
           11ul * __builtin_rotateleft##bits(a, b) + 13ul * __builtin_rotateright##bits(a, b) +    \
           17ul * OVERFLOW(type, add) + 19ul * OVERFLOW(type, sub) + 23ul * OVERFLOW(type, mul) +  \
           29ul * __builtin_elementwise_add_sat(lanes, lanes.yxxx).x +                             \
           31ul * __builtin_elementwise_sub_sat(lanes, lanes.yxxx).x +                             \
           37ul * __builtin_reduce_max(lanes) + 41ul * __builtin_reduce_xor(lanes) +               \
           43ul * __builtin_bswap64(a) + 47ul * (_BitInt(24))((_BitInt(24))(a & 1023) % -7);       \
  }
INTEGER(char, uchar, 8) INTEGER(uchar, uchar, 8) INTEGER(short, ushort, 16) INTEGER(ushort, ushort, 16)
INTEGER(int, uint, 32) INTEGER(uint, uint, 32) INTEGER(long, ulong, 64) INTEGER(ulong, ulong, 64)

#define SAME(type, a, b)                                                                           \
  if (of_##type(a, b) != of_##type((a) ^ zero, (b) ^ zero) && !*line)                              \
    *line = __LINE__;
#define INTEGERS(a, b)                                                                             \
  SAME(char, (a) >> 56, b) SAME(uchar, a, b) SAME(short, (a) >> 48, b) SAME(ushort, a, b)          \
  SAME(int, (a) >> 32, b) SAME(uint, a, b) SAME(long, a, b) SAME(ulong, a, b)

kernel void integers(long zero, global int *line) {
  INTEGERS(0l, -7l)
  INTEGERS(LONG_MIN, -1l)
  INTEGERS(LONG_MIN, 1l)
  INTEGERS(0x7f123456f0000080l, 0x0000000100000045l)
  INTEGERS(-3l, 0x3000000030003030l)
}

#define REAL(type, word, real)                                                                     \
  INLINE ulong bits_of_##type(real x) { return x != x ? 1 : as_##word(x); }                        \
  INLINE ulong of_##type(word first, word second) {                                                \
    real a = as_##real(first), b = as_##real(second);                                              \
    return __builtin_isfpclass(a, 0x2a8) + 2 * __builtin_isfpclass(a, 0x157) +                     \
           4 * __builtin_isunordered(a, b) + 8 * (a < b) + 3 * bits_of_##type(a * b) +             \
           5 * bits_of_##type(a - b) + 7 * bits_of_##type(-a) + 11 * bits_of_##type((half)a) +     \
           13 * bits_of_##type(__builtin_elementwise_minimum(a, b)) +                              \
           17 * bits_of_##type(__builtin_elementwise_maximum(a, b)) +                              \
           19 * bits_of_##type(__builtin_elementwise_round(a)) +                                   \
           23 * bits_of_##type(__builtin_elementwise_roundeven(a)) +                               \
           29 * bits_of_##type(__builtin_elementwise_copysign(b, (real)-1));                       \
  }
REAL(h, ushort, half) REAL(f, uint, float) REAL(d, ulong, double)
#define REALS(a, b)                                                                                \
  SAME(h, as_ushort((half)(a)), as_ushort((half)(b)))                                              \
  SAME(f, as_uint((float)(a)), as_uint((float)(b)))                                                \
  SAME(d, as_ulong((double)(a)), as_ulong((double)(b)))

kernel void reals(long zero, global int *line) {
  REALS(2.5, -0.1)
  REALS(-0.0, 0.0)
  REALS(0.0, -0.0)
  REALS(3e-7, 0.3)
  REALS(-INFINITY, 65519.0)
  REALS(NAN, 1.0)
  REALS(1 + 0x1p-11 + 0x1p-40, 1e4)
  REALS(-3e9 - 0.5, 65520.0)
}

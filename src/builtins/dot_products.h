// The integer dot products of cl_khr_integer_dot_product and cl_arm_integer_dot_product_*.

#ifndef SUM_OF_PRODUCTS
#define SUM_OF_PRODUCTS(signs, a, b) a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w
#endif

// Four products of bytes always fit an int. Only the sum with an accumulator can overflow.
#define DOT(signs, result, left, right)                                                            \
  BUILTIN result dot(left##4 a, right##4 b) {                                                      \
    return SUM_OF_PRODUCTS(signs, a, b);                                                           \
  }                                                                                                \
  BUILTIN result dot_acc_sat(left##4 a, right##4 b, result sum) {                                  \
    return __builtin_elementwise_add_sat(dot(a, b), sum);                                          \
  }                                                                                                \
  BUILTIN result dot_4x8packed_##signs##_##result(uint a, uint b) {                                \
    return dot(as_##left##4(a), as_##right##4(b));                                                 \
  }                                                                                                \
  BUILTIN result dot_acc_sat_4x8packed_##signs##_##result(uint a, uint b, result sum) {            \
    return dot_acc_sat(as_##left##4(a), as_##right##4(b), sum);                                    \
  }
DOT(uu, uint, uchar, uchar)
DOT(ss, int, char, char)
DOT(us, int, uchar, char)
DOT(su, int, char, uchar)
#undef DOT

// Sums that do not saturate are unsigned, so that they wrap around.
#define ARM_DOT(result, bytes, shorts)                                                             \
  BUILTIN result arm_dot(bytes a, bytes b) { return dot(a, b); }                                   \
  BUILTIN result arm_dot_acc(bytes a, bytes b, result sum) { return (uint)sum + dot(a, b); }       \
  BUILTIN result arm_dot_acc(shorts a, shorts b, result sum) {                                     \
    return (uint)a.x * b.x + (uint)a.y * b.y + sum;                                                \
  }                                                                                                \
  BUILTIN result arm_dot_acc_sat(bytes a, bytes b, result sum) { return dot_acc_sat(a, b, sum); }
ARM_DOT(uint, uchar4, ushort2)
ARM_DOT(int, char4, short2)
#undef ARM_DOT

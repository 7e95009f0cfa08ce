// The built-ins that need the whole product of two words, without libclc's 64-bit integers. A target
// first declares `upper_product`.

BUILTIN uint mul_hi(uint a, uint b) { return upper_product(a, b); }
BUILTIN int mul_hi(int a, int b) { return upper_product(a, b) - (a >> 31 & b) - (b >> 31 & a); }

BUILTIN uint mad_hi(uint a, uint b, uint c) { return mul_hi(a, b) + c; }
BUILTIN int mad_hi(int a, int b, int c) { return mul_hi(a, b) + (uint)c; }

BUILTIN uint mad_sat(uint a, uint b, uint c) {
  uint low = a * b + c;
  return mul_hi(a, b) != 0 || low < c ? UINT_MAX : low;
}
BUILTIN int mad_sat(int a, int b, int c) {
  uint low = (uint)a * b + c;
  int high = mul_hi(a, b) + (c >> 31) + (low < (uint)c);
  return high == (int)low >> 31 ? low : high < 0 ? INT_MIN : INT_MAX;
}

#define WORD_PRODUCTS(n, first, second, type)                                                      \
  BUILTIN type##n mul_hi(type##n a, type##n b) {                                                   \
    return (type##n)(mul_hi(a.first, b.first), mul_hi(a.second, b.second));                        \
  }                                                                                                \
  TERNARY_LANES(n, first, second, type, mad_hi) TERNARY_LANES(n, first, second, type, mad_sat)
WIDTHS(WORD_PRODUCTS, int)
WIDTHS(WORD_PRODUCTS, uint)

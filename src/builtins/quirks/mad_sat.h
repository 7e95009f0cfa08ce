// mad_sat of long, from the 128-bit sum. See mad_sat.rs.

BUILTIN long mad_sat(long a, long b, long c) {
  ulong product = (ulong)a * b, low = product + c;
  long high = mul_hi(a, b) + (c >> 63) + (low < product);
  return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}
WIDTHS(TERNARY_LANES, long, mad_sat)

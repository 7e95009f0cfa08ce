// Kernels that turn 16 random words for each work-item into up to 256, which must be exact.

#define KERNEL(name)                                                                               \
  kernel void name(global uint *all_in, global uint *all_out, local uint *scratch)
#define START                                                                                      \
  uint id = get_global_id(0);                                                                      \
  global uint *in = all_in + 16 * id, *out = all_out + 256 * id

#define PUT(x) (*out++ = (uint)(x))
#define PUT_LONG(x) (PUT((ulong)(x)), PUT((ulong)(x) >> 32))
// Any NaN is as good as another.
#define PUT_FLOAT(x) PUT(isnan((float)(x)) ? 1 : as_uint((float)(x)))
#define PUT_DOUBLE(x) PUT_LONG(isnan((double)(x)) ? 1 : as_ulong((double)(x)))
#define EACH(put, type, lanes, x)                                                                  \
  do {                                                                                             \
    union { type##lanes all; type lane[lanes]; } each = {x};                                       \
    for (int lane = 0; lane < lanes; ++lane)                                                       \
      put(each.lane[lane]);                                                                        \
  } while (0)

// A number of either sign between 2^-range and 2^range.
static float number(uint bits, uint range) {
  return as_float((bits & 0x807fffff) | (127 - range + (bits >> 23 & 255) % (2 * range)) << 23);
}

static float special(uint bits) {
  const float all[] = {0, -0.0f, INFINITY, -INFINITY, NAN, 0.5f, -1.5f, 2.5f, FLT_MAX, FLT_MIN};
  return bits % 16 < 10 ? all[bits % 16] : number(bits, 30);
}

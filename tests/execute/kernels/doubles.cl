// The operations on doubles that OpenCL wants correctly rounded. All NaNs come out alike.

#define KERNEL(name, result)                                                                       \
  kernel void name(global double2 *in, global ulong *out) {                                        \
    double x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;                                 \
    ulong bits = as_ulong(result);                                                                 \
    out[get_global_id(0)] = bits << 1 > 0xffeul << 52 ? ~0ul : bits;                               \
  }

KERNEL(divide, x / y)
KERNEL(by_constants, (x / 49 + y / 0.125))
KERNEL(fused, fma(x, y, x))
KERNEL(root, sqrt(x))
KERNEL(modulus, fmod(x, y))

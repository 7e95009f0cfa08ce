// Enough code for several parts, which share a table, a sampler and a helper.

constant float table[8] = {1, 2, 3, 5, 8, 13, 21, 34};
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

__attribute__((noinline)) float helper(float x, int i) { return x * table[i & 7]; }

#ifndef EXTRA
#define EXTRA(n)
#endif

#define STEP x = x * x + y; y = y * y - x;
#define TIMES_8(code) code code code code code code code code
#define KERNEL(n)                                                                  \
  kernel void k##n(read_only image2d_t in, write_only image2d_t out, float y) {    \
    local float tile[16];                                                          \
    int2 at = (int2)(get_global_id(0), get_global_id(1));                          \
    float x = read_imagef(in, nearest, at).x + n;                                  \
    TIMES_8(TIMES_8(STEP STEP))                                                    \
    tile[at.x & 15] = x;                                                           \
    barrier(CLK_LOCAL_MEM_FENCE);                                                  \
    EXTRA(n)                                                                       \
    if (x > 0) write_imagef(out, at, helper(tile[at.y & 15], at.x) + table[at.y & 7]); \
  }
#define KERNELS(n) KERNEL(n##0) KERNEL(n##1) KERNEL(n##2) KERNEL(n##3) \
                   KERNEL(n##4) KERNEL(n##5) KERNEL(n##6) KERNEL(n##7)

KERNELS(1) KERNELS(2) KERNELS(3) KERNELS(4)

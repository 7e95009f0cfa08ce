// Expressions that are only worth simplifying if there are no infinities, NaNs or negative zeros.
// Each work-item has one pair of special numbers.

#pragma OPENCL FP_CONTRACT OFF

static uint canonical(float x) { return as_uint(x) << 1 > 0xff000000 ? ~0u : as_uint(x); }
__attribute__((noinline)) static float product(float a, float b) { return a * b; }
__attribute__((noinline)) static float nothing(void) { return 0; }
__attribute__((noinline)) static int whole(float x) { return x; }
constant float weights[] = {0, 1, -0.0f, 2};

#define PUT(x) *out++ = canonical(x)
#define KERNEL(name)                                                                               \
  static void name##_of(float x, float y, float same, global uint *out);                           \
  kernel void name(global float *in, global uint *out) {                                           \
    size_t i = get_global_id(0);                                                                   \
    name##_of(in[2 * i], in[2 * i + 1], in[i + i], out + 32 * i);                                  \
  }                                                                                                \
  static void name##_of(float x, float y, float same, global uint *out)

KERNEL(constants) {
  PUT(x * 0), PUT(x * -0.0f), PUT(x + 0), PUT(x - -0.0f), PUT(0 - x), PUT(0 / x), PUT(x / 0);
  PUT(x * INFINITY), PUT(x + INFINITY), PUT(x / INFINITY), PUT(x * 0 + y), PUT(mad(x, 0, y));
  PUT(mad(x, y, 0)), PUT(x < INFINITY), PUT(fabs(x) == INFINITY), PUT(x * x >= 0);
  PUT(fabs(x) >= 0), PUT(fabs(x) < 0), PUT(x - y < 0), PUT(x - y == 0), PUT(-(x * 0));
}

KERNEL(equal_operands) {
  PUT(x - same), PUT(x + -same), PUT(-x + same), PUT(x - same == 0), PUT(x / same == x / same);
  PUT(x == same), PUT(x != same), PUT(x <= same), PUT(x * y - same * y), PUT(-(x - y));
  PUT(x + y - y), PUT(x - (x - y)), PUT(x + (y - x)), PUT(isnan(x - y)), PUT(isfinite(x * y));
  PUT(x < y ? x : y), PUT(x > y ? x : y), PUT(!(x < y)), PUT(x >= y ? x : y), PUT(x < 0 ? -x : x);
  PUT(x < 0 ? 0 : x), PUT(x > 1 ? 1 : x < 0 ? 0 : x), PUT(x * -1 + same), PUT(x + same * -1);
}

KERNEL(hidden_zeros) {
  PUT((x < y) * y), PUT(y * -(x < y)), PUT((x < y ? 0 : 1.0f) * y), PUT((x < y ? 0 : x) * y);
  PUT((x < y) + y), PUT(step(x, y) * y), PUT(product(x, 0)), PUT(nothing() * x);
  PUT(x * get_local_id(1)), PUT(x * (1 - (float)get_local_size(1)));
  float sum = 0, weighted = 0, faded = 0, own[4] = {0};
  // The driver knows this bound, and the compiler does not.
  for (int i = 0; i < 3 * get_local_size(1); ++i) {
    sum += i * x, weighted += weights[i] * x, own[i] += y;
    PUT(sum), PUT(weighted), PUT(faded * y), PUT(own[i]), PUT(own[i + 1] * x);
    faded += 0.5f;
  }
}

KERNEL(whole_numbers) {
  float small = fabs(x) < 9 ? x : -0.25f;
  PUT((int)small), PUT(1 / (float)(int)small), PUT(atan2((int)small, -1.0f) > 0);
  PUT((float)(char)small * 2), PUT(1 / (float)(uint)(small > -1 ? small : 0));
  PUT(1 / (float)whole(small)), PUT(1 / (float)convert_int_rte(small));
  PUT(1 / (float)min((int)small, 9)), PUT(1 / (float)((int)small + (int)get_local_id(1)));
  PUT(1 / convert_float2(convert_int2((float2)small)).y);
}

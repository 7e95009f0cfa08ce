// The functions that go through ocl-opt's stand-ins for libdevice, or its own spelling of `native_*`.

static float show_zero(float x) { return as_uint(x) << 1 ? x : as_float(as_uint(x) | as_uint(1e30f)); }

#define KERNEL(f)                                                                                  \
  kernel void test_##f(global float *x) { x[get_global_id(0)] = show_zero(f(x[get_global_id(0)])); }

KERNEL(log) KERNEL(sinpi) KERNEL(sqrt) KERNEL(rsqrt) KERNEL(asinh) KERNEL(exp) KERNEL(log10)
KERNEL(native_exp) KERNEL(native_exp2) KERNEL(native_exp10)
KERNEL(native_log) KERNEL(native_log2) KERNEL(native_log10)

// Those that come from libclc as they are.

float into_max(float x) { return FLT_MAX / x; }
float to_2_5(float x) { return pow(x, 2.5f); }
float hypot_3(float x) { return hypot(x, 3.0f); }
float fmod_3(float x) { return fmod(x, 3.0f); }

KERNEL(cospi) KERNEL(sin) KERNEL(cos) KERNEL(tan) KERNEL(asin) KERNEL(acos) KERNEL(atan)
KERNEL(sinh) KERNEL(cosh) KERNEL(tanh) KERNEL(acosh) KERNEL(atanh)
KERNEL(exp2) KERNEL(exp10) KERNEL(expm1) KERNEL(log2) KERNEL(log1p) KERNEL(cbrt)
KERNEL(into_max) KERNEL(to_2_5) KERNEL(hypot_3) KERNEL(fmod_3)

// A row has two operands and eight results that are allowed. All zeros are alike, and all NaNs.

static uint canonical(uint bits) { return bits << 1 > 0xff000000 ? ~0 : bits << 1 ? bits : 0; }

#define CHOICE(f)                                                                                  \
  kernel void choose_##f(global float *rows, global uint *wrong) {                                 \
    global float *row = rows + 10 * get_global_id(0);                                              \
    uint result = canonical(as_uint(f(row[0], row[1]))), is_wrong = 1;                             \
    for (int i = 2; i < 10; ++i)                                                                   \
      is_wrong &= result != canonical(as_uint(row[i]));                                            \
    wrong[get_global_id(0)] = is_wrong;                                                            \
  }

float at_least(float x, float least) { return clamp(x, least, INFINITY); }

CHOICE(fmin) CHOICE(fmax) CHOICE(minmag) CHOICE(maxmag) CHOICE(fdim) CHOICE(at_least)

// The functions that go through ocl-opt's stand-ins for libdevice, or its own spelling of `native_*`.

#define KERNEL(f)                                                                                  \
  kernel void test_##f(global float *x) { x[get_global_id(0)] = f(x[get_global_id(0)]); }

KERNEL(log) KERNEL(sinpi) KERNEL(sqrt) KERNEL(rsqrt) KERNEL(asinh) KERNEL(exp) KERNEL(log10)
KERNEL(native_exp) KERNEL(native_exp2) KERNEL(native_exp10)
KERNEL(native_log) KERNEL(native_log2) KERNEL(native_log10)

// Those that come from libclc as they are.

float to_2_5(float x) { return pow(x, 2.5f); }
float hypot_3(float x) { return hypot(x, 3.0f); }
float fmod_3(float x) { return fmod(x, 3.0f); }

KERNEL(sin) KERNEL(cos) KERNEL(tan) KERNEL(asin) KERNEL(acos) KERNEL(atan)
KERNEL(sinh) KERNEL(cosh) KERNEL(tanh) KERNEL(acosh) KERNEL(atanh)
KERNEL(exp2) KERNEL(exp10) KERNEL(expm1) KERNEL(log2) KERNEL(log1p) KERNEL(cbrt)
KERNEL(to_2_5) KERNEL(hypot_3) KERNEL(fmod_3)

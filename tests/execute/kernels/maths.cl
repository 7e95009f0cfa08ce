// The functions that go through ocl-opt's stand-ins for libdevice, or its own spelling of `native_*`.

#define KERNEL(f)                                                                                  \
  kernel void test_##f(global float *x) { x[get_global_id(0)] = f(x[get_global_id(0)]); }

KERNEL(log) KERNEL(sinpi) KERNEL(sqrt) KERNEL(rsqrt) KERNEL(asinh) KERNEL(exp) KERNEL(log10)
KERNEL(native_exp) KERNEL(native_exp2) KERNEL(native_exp10)
KERNEL(native_log) KERNEL(native_log2) KERNEL(native_log10)

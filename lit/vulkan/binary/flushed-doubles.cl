// With -cl-denorms-are-zero nothing keeps subnormal doubles, not even inside a built-in.
// DEFINE: %{compile} = ocl-opt --target=vulkan --device-features=shaderFloat64,shaderInt64 --emit=llvm-ir %s -o -
// RUN: %{compile} | FileCheck %s --check-prefix=KEPT
// RUN: %{compile} -cl-denorms-are-zero | FileCheck %s --implicit-check-not=__ocl_subnormal

// KEPT: __ocl_subnormal
// CHECK: define {{.*}} @k(
kernel void k(global double *x) { x[0] = hypot(x[1], x[2]) * hypot(x[3], x[4]); }

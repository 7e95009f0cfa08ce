// libclc tests for a subnormal operand, and gives 0. The execution tests check our results.
// DEFINE: %{compile} = ocl-opt --target=cuda -S %s
// RUN: %{compile} | FileCheck %s
// CHECK: store float 0x37A16C2000000000
// RUN: %{compile} --disable-quirk=libclc-flushed-floats | FileCheck %s --check-prefix=FAULT
// FAULT: store float 0.0

kernel void k(global float *out) { *out = ldexp(1e-40f, 0); }

// Approximate instructions only where OpenCL allows them.
// RUN: ocl-opt --target=cuda -S %s -o %t.ll --reflect=%t.json
// RUN: FileCheck %s < %t.ll
// RUN: %llc-ptx %t.ll -o %t.ptx && %ptxas %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: not grep "declare.*__nv_" %t.ll

// CHECK-LABEL: @accurate(
// PTX-LABEL: .entry accurate(
// PTX-NOT: approx
kernel void accurate(global float4 *x, global double *d) {
  *x = log(*x) + exp(*x) + sqrt(*x) + rsqrt(*x) + sinpi(*x) + lgamma(*x) + convert_float4(isinf(*x));
  x->x += __builtin_expf(x->y) + __builtin_log10f(x->z) + __builtin_sinf(x->w);
  *d = log(*d) + sqrt(*d) + rsqrt(*d) + sinpi(*d) + isinf(*d) + __builtin_exp(*d);
}

// CHECK-LABEL: @fast(
// CHECK: fmul float {{.*}}, 0x3FF7154760000000
// CHECK: @llvm.nvvm.ex2.approx
// CHECK: @llvm.nvvm.lg2.approx
// CHECK: fmul float {{.*}}, 0x3FE62E4300000000
// CHECK: @llvm.nvvm.lg2.approx
// CHECK: fmul float {{.*}}, 0x3FD3441360000000
// PTX-LABEL: .entry fast(
// PTX-DAG: ex2.approx
// PTX-DAG: lg2.approx
// PTX-DAG: sin.approx
kernel void fast(volatile global float *x, global float4 *v) {
  *x = native_exp(*x);
  *x = native_log(*x);
  *x = native_log10(*x);
  *v = native_tan(*v) + native_powr(*v, *v) + native_exp10(*v) + native_log2(*v);
}

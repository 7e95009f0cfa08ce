// What a CPU driver gets right anyway, and a GPU may not.
// RUN: ocl-opt --target=vulkan -S %s --reflect=%t.json | FileCheck %s
// RUN: not grep 'shaderInt\|shaderFloat' %t.json
// RUN: ocl-opt --target=vulkan --emit=asm %s | FileCheck %s --check-prefix=ASM --implicit-check-not=OpSRem

// CHECK-LABEL: @remainder_of(
// CHECK: sdiv
kernel void remainder_of(global int *x) { x[0] %= x[1]; }

// CHECK-LABEL: @quotients(
// CHECK: select i1 %{{.*}}, float 2.5{{0*}}e-01, float 1.0
// CHECK: fdiv
// CHECK-NOT: select
// CHECK: ret
kernel void quotients(global float *x) { x[0] /= x[1], x[2] /= 3, x[3] = native_divide(x[3], x[4]); }

// CHECK-LABEL: @accurate(
// CHECK-NOT: @llvm.{{exp|sqrt|fma\.}}
// CHECK: ret
kernel void accurate(global float *x) { x[0] = fma(exp(x[0]), sqrt(x[1]), x[2]); }

// CHECK-LABEL: @rough(
// CHECK: @llvm.exp.f32
// CHECK: @llvm.sqrt.f32
kernel void rough(global float *x) { x[0] = native_exp(x[0]) + native_sqrt(x[1]); }

// Neither these nor libclc's 64-bit offsets need a feature.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void narrow(global half *h, global short *s, global uchar *c, int i) {
  h[i] *= h[0];
  vstore4(convert_uchar4_sat(vload4(i, s) / s[0]), i, c);
}

// ASM-DAG: OpExecutionMode {{.*}} SignedZeroInfNanPreserve 32
// ASM-DAG: OpDecorate {{.*}} NoContraction
// ASM-DAG: OpDecorate {{.*}} Coherent
// ASM-DAG: OpControlBarrier
kernel void shares(global int *x) {
  x[get_local_id(0)] = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[99] = x[0];
}

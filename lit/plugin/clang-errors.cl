// RUN: rm -f %t.s %t.json
// RUN: %refused %clang %as-driver -target r600 -cl-std=CL2.0 -S %s -o %t.s -mllvm -ocl-reflect=%t.json 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,PLAIN --implicit-check-not=error:
// RUN: not ls %t.s && not ls %t.json
// RUN: %refused %clang %as-driver -target r600 -cl-std=CL2.0 -O2 -g -c %s -o %t.o 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,DEBUG --implicit-check-not=error:

kernel void accumulate(read_write image2d_t total) {}
// PLAIN: clang-errors.cl:[[@LINE-1]]:13: error: kernel 'accumulate', argument 'total': R600 has no read_write images
// DEBUG: clang-errors.cl:[[@LINE-2]]:1: error: kernel 'accumulate', argument 'total':
// CHECK-NEXT: | kernel void accumulate(
// CHECK: note: pass one read_only image

float missing(float);
kernel void call(global float *out) {
  *out = missing(1);
}
// PLAIN: clang-errors.cl:[[@LINE-3]]:13: error: kernel 'call': unresolved function 'missing'
// DEBUG: clang-errors.cl:[[@LINE-3]]:10: error: kernel 'call': unresolved function 'missing'
// CHECK: 2 errors generated.

// Faults of the whole module have no position.
// RUN: %refused %clang -target r600 -S %S/../../examples/sharpen.cl -o %t.s -mllvm -ocl-libclc=%t.none 2>&1 | FileCheck %s --check-prefix=LIBCLC
// RUN: %refused env OCL_OPT_LIBCLC=%t.none %clang -target r600 -S %S/../../examples/sharpen.cl -o %t.s 2>&1 | FileCheck %s --check-prefix=LIBCLC
// LIBCLC: {{^}}error: cannot link {{.*}}.none/juniper-r600--.bc
// RUN: %refused %clang -target r600 -S %S/../../examples/sharpen.cl -o %t.s -mllvm -ocl-reflect=%t.none/a.json 2>&1 | FileCheck %s --check-prefix=WRITE
// WRITE: {{^}}error: cannot write {{.*}}a.json
// RUN: %refused %clang -target nvptx64 -march=sm_20 -S %S/../../examples/sharpen.cl -o %t.s 2>&1 | FileCheck %s --check-prefix=CPU
// CPU: {{^}}error: 'sm_20' is not an NVIDIA processor that ocl-opt can use

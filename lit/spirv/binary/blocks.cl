// SPIR-V has no function pointers, and a block's literal holds one.
// REQUIRES: spirv-tools
// RUN: ocl-opt --target=spirv -cl-std=CL2.0 -O0 %s --emit=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s --implicit-check-not=OpFunctionCall
// CHECK: OpIMul

kernel void k(global int *o) {
  int factor = o[1];
  int (^next)(int) = ^(int x) { return x + 1; };
  int (^scale)(int) = ^(int x) { return x * factor; };
  *o = next(scale(o[2]));
}

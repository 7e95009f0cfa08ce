// Vectors and short integers are spelled out for vprintf.
// RUN: ocl-opt --target=cuda -S %s -o %t.ll --reflect=%t.json
// RUN: FileCheck %s < %t.ll
// RUN: %llc-ptx %t.ll -o %t.ptx && %ptxas %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: ocl-opt --target=nvcl --emit=asm %s -o %t.ptx && %ptxas %t.ptx

// CHECK: c"%d,%d %5.1f,%5.1f %u 100%% %llx %s\0A\00"
// CHECK-LABEL: @k(
// CHECK: alloca { i32, i32, double, double, i32, i64, ptr }, align 8
// CHECK: store i32 -1,
// CHECK: store i32 2,
// CHECK: store double 1.500000e+00,
// CHECK: store double 2.500000e+00,
// CHECK: store i32 44,
// CHECK: store i64 7,
// CHECK: store ptr addrspacecast (ptr addrspace(1) @.str
// CHECK: [[COUNT:%.+]] = call i32 @vprintf(
// CHECK: ashr i32 [[COUNT]], 31
// PTX: vprintf
kernel void k(global int *out) {
  *out = printf("%v2hhd %5.1v2hlf %hhu 100%% %lx %s\n", (char2)(-1, 2), (float2)(1.5f, 2.5f), 300, 7ul, "text");
}

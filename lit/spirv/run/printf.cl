// REQUIRES: pocl
// RUN: ocl-opt --target=spirv %s --emit=obj -o %t.spv
// RUN: %compare %s %t.spv | FileCheck %s
// CHECK-COUNT-2: 3 text 1.50 3,4
// CHECK: print: equal
kernel void print(int n, int2 v) {
  if (get_global_id(0) + get_global_id(1) == 0) printf("%d %s %.2f %v2hld\n", n, "text", 1.5f, v);
}

// A function with too many loops or blocks keeps its loops. Its neighbour is still unrolled.
// RUN: ocl-opt --target=vulkan -S %s | FileCheck %s

#define ONE for (int i = 0; i < 2; i++) sum = sum * 3 + x[i];
#define TEN(part) part part part part part part part part part part

// CHECK-LABEL:     define {{.*}} @many(
// CHECK-COUNT-600: phi
// CHECK:           ret void
kernel void many(global uint *x) {
  uint sum = 0;
  TEN(TEN(ONE ONE ONE))
  x[0] = sum;
}

// CHECK-LABEL: define {{.*}} @fewer(
// CHECK-NOT:   phi
// CHECK:       ret void
kernel void fewer(global uint *x) {
  uint sum = 0;
  TEN(TEN(ONE))
  x[0] = sum;
}

// CHECK-LABEL: define {{.*}} @branches(
// CHECK:       phi
// CHECK:       ret void
kernel void branches(global uint *x) {
  uint sum = 0;
  ONE
  TEN(TEN(TEN(if (x[1] == sum) x[sum] = 1; if (x[2] == sum) x[sum] = 2;)))
}

// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %run-vulkan %t.spv --kernel kinds x=1.5 n=-3 --global 1 | FileCheck %s --match-full-lines
// CHECK: plain
// CHECK-NEXT: -3 253 fffffffd -3000000000 A 100%
// CHECK-NEXT: 1.50 1.5,3 -3,-6,-9 [ left]

// Records that do not fit are dropped whole, and the call says so.
// RUN: %run-vulkan %t.spv --kernel floods failed=0 --global 140000 -o failed=- > %t.out
// RUN: grep -c -x 7 %t.out | grep -x 131071
// RUN: grep -x failed=8929 %t.out

// RUN: %refused ocl-opt --target=vulkan --clvk %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=MIXED
// MIXED: clvk cannot bind printf's buffer
// RUN: ocl-clspv %s -o %t.spv 2>&1 | FileCheck %s --check-prefix=DROPPED
// DROPPED: warning: printf does nothing without -enable-printf

kernel void kinds(float x, int n) {
  printf("plain\n");
  printf("%d %hhu %x %ld %c 100%%\n", n, (uchar)n, n, n * 1000000000l, 'A');
  printf("%.2f %v2hlg %v3hd [%5s]%s\n", x, (float2)(x, 2 * x), (short3)(1, 2, 3) * (short)n, "left", "");
}

kernel void floods(global int *failed) {
  if (printf("%d\n", 7))
    atomic_inc(failed);
}

// Accesses of more than one number through a pointer that may be either of two objects.

// REQUIRES: vulkan-device
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 --kernel
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %{run} narrow a=1,2 b=3,4 c=0 out=0 --expect out=34
// RUN: %{run} narrow a=1,2 b=3,4 c=1 out=0 --expect out=12
// RUN: %{run} exchange a=1 b=3 c=0 out=0 --expect out=3 --expect a=1 --expect b=9
// RUN: %{run} shared a=5,0 --expect a=5,6

kernel void narrow(global uchar2 *a, global uchar2 *b, int c, global int *out) {
  uchar2 pair = *(c ? a : b);
  *out = pair.x * 10 + pair.y;
}

kernel void exchange(global int *a, global int *b, int c, global int *out) {
  *out = atomic_cmpxchg(c ? a : b, 3, 9);
}

// A volatile load and a volatile store are atomics with equally many numbers.
kernel void shared(volatile global int *a) { a[1] = a[0] + 1; }

// One buffer may be given for two arguments.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 --kernel
// DEFINE: %{ordered} = %{run} ordered a=0,0,0,0 b==a out=0,0,0 --expect out=4,1,0 \
// DEFINE:   && %{run} move a=1,2,3,4 b==a count=12 --expect a=1,1,2,3
// DEFINE: %{all} = %{ordered} \
// DEFINE:   && %{run} equal first=0 a=7 b==a n=1 out=zeros:5 --expect out=1,1,1,1,7 \
// DEFINE:   && %{run} equal first=7 a==first b==first n=1 out=zeros:5 --expect out=1,1,1,1,7 \
// DEFINE:   && %{run} equal first=7 a==first b=8 n=1 out=zeros:5 --expect out=0,0,0,0,8
// RUN: %{compile} && %{all}
// RUN: %{compile} -O0 && %{all}
// RUN: %{compile} -mtriple=spirv64 && %{all}

// clvk cannot say which buffers are one, but the order and the distance of pointers presume it.
// RUN: %{compile} --clvk && %{ordered}
// RUN: not grep same_as %t.json
// RUN: %{compile} --clvk -mtriple=spirv64 && %{ordered}

// Only the arguments in question have the binding.
// RUN: %{compile} --kernel=equal && grep -c same_as %t.json | grep -x 2
// RUN: %{compile} --kernel=within && not grep same_as %t.json

// RUN: %misused %{run} within a==b b=1 2>&1 | FileCheck %s --check-prefix=LATER
// LATER: `a`: `b` is no buffer that comes before it
// RUN: %misused %{run} within a=1 b==a -o b=- 2>&1 | FileCheck %s --check-prefix=SAVED
// SAVED: `b`: it is the buffer of an earlier argument; name that one

kernel void equal(global int *first, global int *a, global int *b, int n, global int *out) {
  global int *both[2] = {a, b};
  out[0] = a == b, out[1] = !(a + 1 != b + n), out[2] = both[n] == a;
  out[3] = (uintptr_t)a == (uintptr_t)b, out[4] = *both[n];
}

kernel void ordered(global int *a, global int *b, global int *out) {
  out[0] = a + 4 - b, out[1] = b < a + 1, out[2] = b + 2 <= a + 1;
}

kernel void move(global int *a, global int *b, int count) { __builtin_memmove(b + 1, a, count); }

kernel void within(global int *a, global int *b) {
  for (global int *at = a; at < a + 1; ++at)
    *b += *at + (at - a);
}

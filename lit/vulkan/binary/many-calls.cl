// A thousand calls of a helper with branches stay calls, and ten are inlined.
// REQUIRES: spirv-tools, vulkan-device
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %check-shader %t.spv > %t.txt
// RUN: grep -c OpFunctionCall %t.txt | grep -x 1000
// RUN: %run-vulkan %t.spv --kernel many x=1,2,3,4 --global 4 \
// RUN:   --expect x=2279945626,2403321608,2473861696,2712961310

uint stir(uint a) {
  switch (a & 3) {
  case 0: return a * 5 + 1;
  case 1: return a >> 3 ^ 0x9e3779b9;
  case 2: return a * 7 + (a >> 16);
  default: return a + 0x1234567;
  }
}

#define TEN(part) part part part part part part part part part part

kernel void many(global uint *x) {
  uint a = x[get_global_id(0)];
  TEN(TEN(TEN(a = stir(a);)))
  x[get_global_id(0)] = a;
}

kernel void few(global uint *x) {
  TEN(*x = stir(*x);)
}

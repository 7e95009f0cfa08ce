// 3745113217 is just above the middle of two floats, which are 256 apart.
// REQUIRES: swiftshader
// DEFINE: %{run} = %on-swiftshader %s --global 1 x=3745113217
// RUN: %{run} --expect x=3745113344
// RUN: %{run} --expect x=3745113088 --compiler-flag=--disable-quirk=vulkan-unsigned-floats

kernel void k(global uint *x) {
  uint bits = as_uint((float)*x);
  *x = (bits | 1 << 23) << 8;
}

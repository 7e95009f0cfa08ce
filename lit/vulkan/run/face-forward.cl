// LLVM's back end would make FaceForward of these, and crash.
// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %run-vulkan %t.spv x=2,-3.4 --global 1 --expect x=-7,0

kernel void signs(global float *x) {
  float product = x[0] * x[1];
  x[0] = (int)(product + (product < 0.0f ? -0.5f : 0.5f));
  x[1] = product < 0.0f ? 0.0f : -0.0f;
}

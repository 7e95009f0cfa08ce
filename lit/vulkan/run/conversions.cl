// A conversion that rounds is not cancelled by its inverse, though neither may have NoContraction.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-denorms-are-zero --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 out=zeros:6 i=16777217 d=0.1 zero=-0.0 -o out=-
// RUN: %{compile} && %{run} | FileCheck %s
// CHECK: out=16777216,16777216,1,1,16777218,1

// Without float controls, as under clvk, the driver deletes an addition of zero.
// RUN: %{compile} --device-features=shaderFloat64,shaderInt64 && %{run} | FileCheck %s

// RUN: ocl-opt --target=vulkan --emit=asm %s -o %t.txt
// RUN: awk '/NoContraction/ { marked[$2] } $3 ~ /Convert/ && ($1 in marked)' %t.txt | count 0

kernel void k(global int *out, int i, double d, double zero) {
  out[0] = (int)(float)i;
  out[1] = (int)floor((float)i);
  out[2] = (double)(float)d != d;
  out[3] = as_uint((float)zero) >> 31;
  out[4] = convert_float_rtp((uint)i);
  out[5] = (long)(float)((long)i << 20) != (long)i << 20;
}

// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %run-vulkan %t.spv x=1,3,683,0.0001,-2,5,6,7 --global 1 --expect x=0,2050,2048,2050,-1,1,2,3
// RUN: ocl-opt --target=cuda --emit=asm %s -o %t.ptx && %ptxas %t.ptx
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void halves(global float *x) {
  half copy[8];
  vstore8(convert_half8(vload8(0, x)), 0, copy);
  half4 low = vload4(0, copy), high = vload4(1, copy);
  // 3 * 683 is a tie, and the smallest half above zero breaks it, though it is lost in a float.
  half tiny = as_half((ushort)x[0]);
  x[0] = isnan(low.x);
  x[1] = fma(low.y, low.z, tiny);
  x[2] = fma(low.y, low.z, -tiny);
  x[3] = fma(low, low.xzyw, (half4)tiny).y;
  vstore4(convert_float4(select(high - 4, (half4)-1, isless(high, (half4)0))), 1, x);
}

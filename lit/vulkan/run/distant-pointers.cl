// Pointers are ordered rightly across a buffer of 3 GiB, and well before a small one. Nothing
// is read, so a small buffer serves for both.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 data=0 out=zeros:5 --kernel
// DEFINE: %{all} = %{run} ahead count=600000000 --expect out=1,0,1,600000000,-600000000 \
// DEFINE:   && %{run} ahead count=800000000 --expect out=1,0,1,800000000,-800000000 \
// DEFINE:   && %{run} ahead count=0 --expect out=0,1,0,0,0 \
// DEFINE:   && %{run} either count=600000000 --expect out=1,0,1,600000000,-600000000 \
// DEFINE:   && %{run} either count=-200000000 --expect out=0,1,0,-200000000,200000000
// RUN: %{compile} && %{all}
// RUN: %{compile} -O0 && %{all}
// RUN: %{compile} -mtriple=spirv64 && %{all}

#define COMPARE(name, type)                                                                        \
  kernel void name(global float *data, type count, global int *out) {                              \
    global float *end = data + count;                                                              \
    out[0] = data < end, out[1] = data >= end, out[2] = end > data + out[2];                       \
    out[3] = end - data, out[4] = data - end;                                                      \
  }
COMPARE(ahead, uint)
COMPARE(either, int)

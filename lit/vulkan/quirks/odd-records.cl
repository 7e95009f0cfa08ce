// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 3 words=0x00020001,0x00040003,0x00060005,0x00080007,0x000a0009 \
// DEFINE:   x=0,0,0 --expect x=0x00030002,0x00060005,0x00090008
// RUN: %{compile} && %{run}
// RUN: %{compile} --device-features=shaderInt16,storageBuffer16BitAccess && %{run}
// RUN: %{compile} --disable-quirk=vulkan-odd-records && %refused %{run} 2>&1 | FileCheck %s
// CHECK: `x`{{.*}} differ

typedef struct {
  short scale;
  uchar bits[4];
} Block;

uint bits(global const Block *block) { return *(global const uint *)((global const uchar *)block + 2); }

kernel void k(global const uint *words, global uint *x) {
  x[get_global_id(0)] = bits((global const Block *)words + get_global_id(0));
}

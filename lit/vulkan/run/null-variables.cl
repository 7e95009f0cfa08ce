// A program-scope pointer may start as null, however that is written.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-std=CL2.0 --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv out=0,0,0 --global 1 --expect out=5,7,9
// RUN: %{compile} && %{run}
// RUN: %{compile} -O0 && %{run}
// RUN: %{compile} -mtriple=spirv64 && %{run}

global int pool[2] = {9, 8}, *global cursor;
local int *global shared = NULL;
global struct __attribute__((packed)) {
  char first;
  global int *buffer;
  private int *own;
  int *any;
  short last;
} record = {3, 0, NULL, (global int *)0, 4};

kernel void k(global int *out) {
  out[0] = !cursor + !shared + !record.buffer + !record.own + !record.any;
  out[1] = record.first + record.last;
  cursor = cursor ? cursor + 1 : pool;
  out[2] = *cursor;
}

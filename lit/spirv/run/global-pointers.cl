// The back end would give these variables one type and their initialisers another.
// REQUIRES: pocl, spirv-tools
// DEFINE: %{check} = --target=spirv -cl-std=CL3.0 --emit=obj -o %t.spv && spirv-val %t.spv && %compare %s %t.spv -cl-std=CL3.0 | FileCheck %s
// RUN: ocl-opt -O0 %s %{check}
// RUN: ocl-opt -O2 %s %{check}
// CHECK: k: equal

global uint *global one;
global uint *global several[3];
global struct { uchar tag; global uint *start; ulong step; } view = {7, 0, 0x100000002};

kernel void k(global uint *o, global uint *in, int n) {
  if (get_global_id(0) + get_global_id(1) != 0) return;
  o[0] = !one + !several[n - 1] + !view.start;
  one = in, several[1] = in + 1, several[n - 1] = in + 2, view.start = in + view.tag;
  o[1] = one[n] + *several[n - 2] + *several[2] + view.start[view.step & 7] + (view.step >> 32);
}

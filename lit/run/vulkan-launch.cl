// What ocl-run gives a Vulkan kernel, with the validation layer watching.
// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json

// RUN: %run-vulkan %t.spv --kernel sizes out=zeros:6 --global 6x35x2 --local 3x5x1 -o out=- | FileCheck %s --check-prefix=GIVEN
// GIVEN: out=3,3,5,1,7,0
// A chosen local size divides the global one.
// RUN: %run-vulkan %t.spv --kernel sizes out=zeros:6 --global 74x35 -o out=- | FileCheck %s --check-prefix=CHOSEN
// CHOSEN: out=2,2,35,1,1,0
kernel void sizes(global int *out) {
  if (get_global_id(0) + get_global_id(1) + get_global_id(2) == 0) {
    out[0] = get_work_dim();
    for (int axis = 0; axis < 3; ++axis)
      out[1 + axis] = get_local_size(axis);
    out[4] = get_num_groups(1);
    out[5] = get_global_offset(0);
  }
}

// A buffer need not be whole words, and may be null.
// RUN: %run-vulkan %t.spv --kernel add to=1,2,3,4,5 from=10,20,30,40,50 --global 5 --expect to=11,22,33,44,55
// RUN: %run-vulkan %t.spv --kernel add to=1,2,3 from=null --global 3 --expect to=2,3,4
// The results are those of the first run. The timed ones take more than one submission.
// RUN: %run-vulkan %t.spv --kernel add to=1 from=null --global 1 --expect to=2 --repeat 100 | FileCheck %s --check-prefix=TIMED
// TIMED: 100 runs on Vulkan 0: llvmpipe {{.*}}: median {{[1-9]}}
kernel void add(global uchar *to, global const uchar *from) {
  to[get_global_id(0)] += from ? from[get_global_id(0)] : 1;
}

// These values do not fit the push constants.
// RUN: %run-vulkan %t.spv --kernel many out=0,0 a=1 b=20 c=300 d=4 --global 1 --expect out=321,4
kernel void many(global int *out, int16 a, int16 b, int16 c, char d) {
  out[0] = a.s0 + b.s7 + c.sf;
  out[1] = d;
}

// RUN: %run-vulkan %t.spv --kernel mirror data=1,2,3,4,5,6 scratch=12 --global 6 --local 3 --expect data=3,2,1,6,5,4
kernel void mirror(global int *data, local int *scratch) {
  scratch[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

// RUN: %run-vulkan %t.spv --kernel nothing --global 1
kernel void nothing(void) {}

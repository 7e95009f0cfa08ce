// The back end makes room for only the first of an array of events.
// REQUIRES: pocl, spirv-tools
// RUN: ocl-opt --target=spirv %s --emit=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s
// RUN: %compare %s %t.spv
// CHECK-COUNT-2: OpGroupWaitEvents %uint_2 %uint_1
kernel void array(global int *from, global int *o) {
  local int shared[16];
  event_t events[2];
  for (int i = 0; i < 1; i++) events[i] = async_work_group_copy(shared, from, 8, 0);
  events[1] = async_work_group_strided_copy(shared + 8, from, 8, 3, 0);
  wait_group_events(2, events);
  o[get_global_id(0) + 16 * get_global_id(1)] = shared[get_global_id(0)];
}

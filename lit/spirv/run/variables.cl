// The back end would give a built-in the address of a whole array, and not of its first element.
// REQUIRES: pocl, spirv-tools
// RUN: ocl-opt --target=spirv %s --emit=obj -o %t.spv
// RUN: spirv-val %t.spv
// RUN: %compare %s %t.spv | FileCheck %s
// CHECK: arrays: equal

constant float weights[4] = {1, 2, 3, 4};

kernel void arrays(global float *from, global float *to, global float *copy) {
  local float tile[32];
  local ushort halves[8];
  size_t item = get_local_id(0) + 4 * get_local_id(1), id = get_global_id(0) + 16 * get_global_id(1);
  vstore4(vload4(id, from) * vload4(0, weights), item, tile);
  vstore_half(from[id], item, (local half *)halves);
  barrier(CLK_LOCAL_MEM_FENCE);
  to[id] = vload2(item, tile).y + vload_half(7 - item, (local half *)halves);
  size_t group = get_group_id(0) + 4 * get_group_id(1);
  event_t done = async_work_group_copy(copy + 32 * group, tile, 32, 0);
  wait_group_events(1, &done);
}

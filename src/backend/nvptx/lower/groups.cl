// The PTX primitives for the sub-group and work-group functions. Few kernels use them, so they are
// a separate library. A sub-group is a warp: 32 work-items in the order of their linear ids.

#define BUILTIN __attribute__((overloadable))
// Clang's own built-ins for these instructions are available only when a processor is named.
#define INTRINSIC(name) __asm__("llvm.nvvm." name)

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define WARP 32

uint __shuffle(uint members, uint x, uint lane, uint last) INTRINSIC("shfl.sync.idx.i32");
uint __ballot(uint members, bool vote) INTRINSIC("vote.ballot.sync");
void __barrier(uint members) INTRINSIC("bar.warp.sync");

static uint work_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

BUILTIN uint get_sub_group_local_id(void) { return get_local_linear_id() % WARP; }
BUILTIN uint get_sub_group_id(void) { return get_local_linear_id() / WARP; }
BUILTIN uint get_num_sub_groups(void) { return (work_items() + WARP - 1) / WARP; }
BUILTIN uint get_enqueued_num_sub_groups(void) { return get_num_sub_groups(); }
BUILTIN uint get_max_sub_group_size(void) { return WARP; }

BUILTIN uint get_sub_group_size(void) {
  uint rest = work_items() - get_sub_group_id() * WARP;
  return rest < WARP ? rest : WARP;
}

// The lanes that make the current call together. See lanes.rs.
uint __ocl_lanes(void);
uint __ocl_whole_warp(void) { return ~0u >> (WARP - get_sub_group_size()); }

// The mask for a `.sync` instruction, which waits for every lane in it.
static uint members(bool is_uniform) { return is_uniform ? __ocl_whole_warp() : __ocl_lanes(); }

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __barrier(members(true)); }

// The barrier itself orders memory only within the warp.
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  bool is_wider = scope != memory_scope_sub_group && scope != memory_scope_work_item;
  if (is_wider)
    __nvvm_membar_gl();
  __barrier(members(true));
  if (is_wider)
    __nvvm_membar_gl();
}

static uint shuffle_word(uint x, uint lane, bool is_uniform) {
  return __shuffle(members(is_uniform), x, lane, WARP - 1);
}

static uint4 ballot(bool vote) { return (uint4)(__ballot(members(false), vote), 0, 0, 0); }

#include "../../../builtins/sub_groups.h"
#include "../../../builtins/work_groups.h"

// Vulkan's part of the sub-group and work-group functions. Few kernels use them, so they are a
// library of their own.

#define BUILTIN __attribute__((overloadable))
#define PRIMITIVE(name) __asm__("vulkan." #name)
#define PURE __attribute__((const))
// LLVM must not merge two such calls, because some of their operands have to stay constants.
#define NOMERGE __attribute__((nomerge))

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

uint __lane(void) PRIMITIVE(sub_group_lane) PURE;
uint __id(void) PRIMITIVE(sub_group_id) PURE;
uint __count(void) PRIMITIVE(sub_group_count) PURE;
uint __size(void) PRIMITIVE(sub_group_size) PURE;
void __barrier(uint flags) PRIMITIVE(sub_group_barrier);
uint __shuffle(uint x, uint lane) PRIMITIVE(shuffle);
uint4 ballot(bool vote) PRIMITIVE(ballot);

BUILTIN uint get_sub_group_local_id(void) { return __lane(); }
BUILTIN uint get_sub_group_id(void) { return __id(); }
BUILTIN uint get_num_sub_groups(void) { return __count(); }

static uint work_items(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }

// A driver may report more lanes than it uses, as Intel's does. Two or more sub-groups are on
// average over half full, so their number gives the true size away.
BUILTIN uint get_max_sub_group_size(void) {
  uint fitting = 1u << (31 - __builtin_clz((work_items() - 1) / __count() * 2 + 1));
  return __count() > 1 && fitting < __size() ? fitting : __size();
}

// The last sub-group has the work-items that are left.
BUILTIN uint get_sub_group_size(void) {
  uint most = get_max_sub_group_size(), rest = work_items() - __id() * most;
  return rest < most ? rest : most;
}

BUILTIN uint get_enqueued_num_sub_groups(void) {
  uint all = get_enqueued_local_size(0) * get_enqueued_local_size(1) * get_enqueued_local_size(2);
  return all == work_items() ? __count() : (all - 1) / get_max_sub_group_size() + 1;
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) { __barrier(flags); }

// The barrier itself orders memory only within the sub-group.
BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  bool is_wider = scope != memory_scope_sub_group && scope != memory_scope_work_item;
  if (is_wider)
    mem_fence(flags);
  __barrier(flags);
  if (is_wider)
    mem_fence(flags);
}

static uint shuffle_word(uint x, uint lane, bool is_uniform) { return __shuffle(x, lane); }

// SPIR-V's numbers for its instructions, and for what they do with the lanes.
enum { int_add = 349, uint_add = 349, float_add = 350, int_min = 353, uint_min = 354 };
enum { float_min = 355, int_max = 356, uint_max = 357, float_max = 358 };
enum { reduce, scan_inclusive, scan_exclusive };
BUILTIN int __combine(uint opcode, uint kind, int x) PRIMITIVE(combine.i32) NOMERGE;
BUILTIN uint __combine(uint opcode, uint kind, uint x) PRIMITIVE(combine.i32) NOMERGE;
BUILTIN float __combine(uint opcode, uint kind, float x) PRIMITIVE(combine.f32) NOMERGE;

#define INSTRUCTION(type, op, kind)                                                                \
  BUILTIN type sub_group_##kind##_##op(type x) { return __combine(type##_##op, kind, x); }
#define BY_INSTRUCTIONS(type, op, identity)                                                        \
  INSTRUCTION(type, op, reduce) INSTRUCTION(type, op, scan_inclusive)                              \
  INSTRUCTION(type, op, scan_exclusive)

#include "../../../builtins/sub_groups.h"
#include "../../../builtins/work_groups.h"

// The built-ins that libclc lacks on R600.

#define BUILTIN __attribute__((overloadable))

#include "../../../builtins/atomics.h"
#include "../../../builtins/overloads.h"
#include "../../../builtins/half.h"
#include "../../../builtins/quirks/all.h"
#include "../../../builtins/dot_products.h"
#include "../../../builtins/work_items.h"
#include "../quirks/work_item_ids.h"

BUILTIN void mem_fence(cl_mem_fence_flags flags) { __c11_atomic_thread_fence(__ATOMIC_ACQ_REL); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { mem_fence(flags); }
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  mem_fence(flags);
}

// A fence on both kinds of memory is right wherever the pointer leads.
BUILTIN cl_mem_fence_flags get_fence(const void *pointer) {
  return CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE;
}
BUILTIN cl_mem_fence_flags get_fence(void *pointer) { return get_fence((const void *)pointer); }

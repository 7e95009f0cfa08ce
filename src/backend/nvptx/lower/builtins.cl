// The built-ins that libclc lacks on NVPTX, and the helpers that lowered kernels call.

#define BUILTIN __attribute__((overloadable))

#include "../../../builtins/atomics_64.h"

#include "../../../builtins/atomics.h"
#include "../../../builtins/overloads.h"
#include "../../../builtins/half.h"
#include "../../../builtins/quirks/all.h"
#include "../../../builtins/powers.h"
#include "../../../builtins/dot_products.h"
#include "../../../builtins/libdevice.h"
#include "../../../builtins/relaxed.h"
#include "../../../builtins/texel_decoding.h"

#ifdef NVCL
#include "driver_registers.h"
#else
// CUDA launches have no global offset. If the host passes one, launch.rs adds it.
BUILTIN size_t get_global_offset(uint axis) { return 0; }
#endif

#include "../../../builtins/work_items.h"

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  __nvvm_membar_gl();
}

bool __is_global(const generic void *at) __asm__("llvm.nvvm.isspacep.global");
bool __is_shared(const generic void *at) __asm__("llvm.nvvm.isspacep.shared");
#define IS_GLOBAL(at) __is_global(at)
#define IS_LOCAL(at) __is_shared(at)
// A kernel's parameters are private too.
#define IS_PRIVATE(at) (!IS_GLOBAL(at) && !IS_LOCAL(at))
#include "../../../builtins/spaces.h"
#include "../../../builtins/float_atomics.h"

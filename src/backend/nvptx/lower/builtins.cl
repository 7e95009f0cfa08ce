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

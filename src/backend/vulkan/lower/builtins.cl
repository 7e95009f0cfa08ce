// The built-ins that libclc lacks or gets wrong for Vulkan, and the helpers that the passes call.
// A function named __ocl_* is linked late, so it may call nothing of libclc's.

#define BUILTIN __attribute__((overloadable))
#define PRIMITIVE(name) __asm__("vulkan." #name)
#define PURE __attribute__((const))

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define PER_AXIS(name, prefix)                                                                     \
  uint3 __##name(void) __asm__(prefix #name) PURE;                                                 \
  static size_t name(uint axis, uint otherwise) {                                                  \
    uint3 all = __##name();                                                                        \
    return axis == 0 ? all.x : axis == 1 ? all.y : axis == 2 ? all.z : otherwise;                  \
  }
// These describe one dispatch, which may be only a region of the launch.
PER_AXIS(global_id, "vulkan.")
PER_AXIS(local_id, "vulkan.")
PER_AXIS(group_id, "vulkan.")
PER_AXIS(local_size, "vulkan.")
PER_AXIS(region_offset, "vulkan.launch.")
PER_AXIS(region_group_offset, "vulkan.launch.")
PER_AXIS(global_offset, "vulkan.launch.")
PER_AXIS(global_size, "vulkan.launch.")
PER_AXIS(num_groups, "vulkan.launch.")
PER_AXIS(enqueued_local_size, "vulkan.launch.")
uint __work_dim(void) PRIMITIVE(work_dim) PURE;

BUILTIN uint get_work_dim(void) { return __work_dim(); }
BUILTIN size_t get_local_id(uint axis) { return local_id(axis, 0); }
BUILTIN size_t get_group_id(uint axis) { return group_id(axis, 0) + region_group_offset(axis, 0); }
BUILTIN size_t get_num_groups(uint axis) { return num_groups(axis, 1); }
BUILTIN size_t get_local_size(uint axis) { return local_size(axis, 1); }
BUILTIN size_t get_global_offset(uint axis) { return global_offset(axis, 0); }
BUILTIN size_t get_global_id(uint axis) { return global_id(axis, 0) + region_offset(axis, 0); }
BUILTIN size_t get_global_size(uint axis) { return global_size(axis, 1); }
BUILTIN size_t get_enqueued_local_size(uint axis) { return enqueued_local_size(axis, 1); }
#define HAS_UNEVEN_GROUPS

void __barrier(uint flags) PRIMITIVE(barrier);
void __fence(uint flags) PRIMITIVE(fence);

BUILTIN void barrier(cl_mem_fence_flags flags) { __barrier(flags); }
BUILTIN void mem_fence(cl_mem_fence_flags flags) { __fence(flags); }
BUILTIN void read_mem_fence(cl_mem_fence_flags flags) { __fence(flags); }
BUILTIN void write_mem_fence(cl_mem_fence_flags flags) { __fence(flags); }
BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order,
                                    memory_scope scope) {
  __fence(flags);
}

// Within 2 ulp, as OpenCL wants of rsqrt, but only defined for normal numbers above zero.
float __inverse_sqrt(float x) PRIMITIVE(inverse_sqrt) PURE;
uint upper_product(uint a, uint b) PRIMITIVE(upper_product) PURE;

uint __dot(uint a, uint b, uint signed_sides) PRIMITIVE(dot) PURE;
#define SUM_OF_PRODUCTS(signs, a, b) DOT_##signs(as_uint(a), as_uint(b))
#define DOT_uu(a, b) __dot(a, b, 0)
#define DOT_su(a, b) __dot(a, b, 1)
#define DOT_us(a, b) __dot(b, a, 1)
#define DOT_ss(a, b) __dot(a, b, 2)

// Clang declares these only for a 64-bit triple, so that build of the library serves both triples.
#if __SIZEOF_POINTER__ == 8
#include "../../../builtins/atomics_64.h"
#endif
#include "../../../builtins/atomics.h"
#include "../../../builtins/copies.h"
#include "../../../builtins/overloads.h"
#include "../../../builtins/half.h"
#include "../../../builtins/quirks/all.h"
#include "../../../builtins/dot_products.h"
#include "../../../builtins/quirks/extrema.h"
#include "../../../builtins/logarithms.h"
#include "../../../builtins/sines.h"
#include "../../../builtins/relaxed.h"
#include "../../../builtins/fma.h"
#include "../../../builtins/half_bits.h"
#include "../../../builtins/subnormal_doubles.h"
#include "../../../builtins/double_division.h"
#include "../../../builtins/double_functions.h"
#include "../../../builtins/word_products.h"
#include "../../../builtins/work_items.h"
#include "../../../builtins/long_pairs.h"
#include "../../../builtins/relocation.h"

uint __space(const generic void *at) PRIMITIVE(space) PURE;
#define IS_GLOBAL(at) (__space(at) == 1)
#define IS_LOCAL(at) (__space(at) == 3)
#define IS_PRIVATE(at) (__space(at) == 0)
#include "../../../builtins/spaces.h"
#include "../../../builtins/float_atomics.h"

// OpenCL defines these only for operands of 24 bits, and Vulkan has no faster product for those.
#define SHORT_PRODUCTS(n, first, second, type)                                                     \
  BUILTIN type##n mul24(type##n a, type##n b) { return as_##type##n(as_uint##n(a) * as_uint##n(b)); } \
  BUILTIN type##n mad24(type##n a, type##n b, type##n c) {                                         \
    return as_##type##n(as_uint##n(a) * as_uint##n(b) + as_uint##n(c));                            \
  }
SHORT_PRODUCTS(, , , int) WIDTHS(SHORT_PRODUCTS, int)
SHORT_PRODUCTS(, , , uint) WIDTHS(SHORT_PRODUCTS, uint)

BUILTIN float rsqrt(float x) {
  bool is_tiny = x < FLT_MIN;
  float inverse = __inverse_sqrt(x * (is_tiny ? 0x1p24f : 1)) * (is_tiny ? 0x1p12f : 1);
  return x > 0 ? inverse : x == 0 ? __builtin_copysignf(INFINITY, x) : NAN;
}
BUILTIN float native_rsqrt(float x) { return __inverse_sqrt(x); }
BUILTIN float native_log10(float x) { return native_log2(x) * (M_LN2_F / M_LN10_F); }
WIDTHS(UNARY_LANES, float, rsqrt)
WIDTHS(UNARY_LANES, float, native_rsqrt)
WIDTHS(UNARY_LANES, float, native_log10)

// Vulkan's Fma may round once or twice, but must do the same wherever it has NoContraction.
float __multiply_add(float a, float b, float c) PRIMITIVE(multiply_add) PURE;

// The test uses a number that is only known at run time, since a driver may round differently when
// it folds constants. The outcome is the same in the whole work-group.
BUILTIN float __ocl_probed_fma(float a, float b, float c) {
  float x = as_float(as_uint(1.0f) | (__group_id().x & 0xfe) | 1);
  bool is_fused = __multiply_add(x, x, -(x * x)) == (x - 1) * (x - 1);
  return is_fused ? __multiply_add(a, b, c) : __ocl_fma(a, b, c);
}

// Vulkan's root may be off by 4.5 ulp, where OpenCL allows 3. This adds one step of Newton's
// method, on a square that is taken in two halves so that the remainder is exact.
BUILTIN float __ocl_sqrt(float x) {
  bool is_tiny = x < 0x1p-64f;
  float scaled = x * (is_tiny ? 0x1p64f : 0x1p-2f);
  float inverse = __inverse_sqrt(scaled), root = scaled * inverse;
  float high = as_float(as_uint(root) & ~0xfff), low = root - high;
  float rest = scaled - high * high - 2 * high * low - low * low;
  root = (root + rest * (0.5f * inverse)) * (is_tiny ? 0x1p-32f : 2);
  return x < 0 ? NAN : scaled == 0 || x == INFINITY ? scaled : root;
}

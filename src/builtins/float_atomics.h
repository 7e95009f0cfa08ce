// cl_ext_float_atomics, for float and double. Each is a loop of compare-and-swap on the number's bits,
// which needs no feature that integers of its size do not.

#define FLOAT_UPDATE(name, new, type, bits, space)                                                 \
  static BUILTIN type name(volatile space atomic_##type *at, type x, memory_order order) {         \
    volatile space atomic_##bits *word = (volatile space atomic_##bits *)at;                       \
    bits seen = __opencl_atomic_load(word, memory_order_relaxed, DEVICE);                          \
    type old;                                                                                      \
    do                                                                                             \
      old = as_##type(seen);                                                                       \
    while (!__opencl_atomic_compare_exchange_strong(word, (generic bits *)&seen, as_##bits(new),   \
                                                    order, memory_order_relaxed, DEVICE));         \
    return old;                                                                                    \
  }                                                                                                \
  THREE_FORMS(type, atomic_##name, name(at, x, order), volatile space atomic_##type *at, type x)

#define FLOAT_UPDATES(...)                                                                         \
  FLOAT_UPDATE(fetch_add, old + x, __VA_ARGS__) FLOAT_UPDATE(fetch_sub, old - x, __VA_ARGS__)      \
  FLOAT_UPDATE(fetch_min, COMBINE_min(old, x), __VA_ARGS__)                                        \
  FLOAT_UPDATE(fetch_max, COMBINE_max(old, x), __VA_ARGS__)

#include "group_types.h"

FLOAT_UPDATES(float, uint, generic) FLOAT_UPDATES(float, uint, global) FLOAT_UPDATES(float, uint, local)
#if defined(ATOMICS_64)
FLOAT_UPDATES(double, ulong, generic) FLOAT_UPDATES(double, ulong, global)
FLOAT_UPDATES(double, ulong, local)
#endif

// Copies of memory as loops: LLVM's intrinsics, and OpenCL's copies by a whole work-group.

// These attributes keep the optimiser from turning the loops back into intrinsics.
#define LOOP __attribute__((no_builtin))
#ifdef __SPIRV__
// A pragma would reach Vulkan's driver, which does well to unroll a short copy.
#define EACH(i, count) for (uint i = 0; i < count; ++i)
#else
#define EACH(i, count) _Pragma("nounroll") for (uint i = 0; i < count; ++i)
#endif

#define INTRINSICS(name, unit)                                                                     \
  LOOP void __ocl_memcpy_##name(unit *to, const unit *from, uint bytes) {                          \
    EACH(i, bytes / sizeof(unit)) to[i] = from[i];                                                 \
  }                                                                                                \
  LOOP void __ocl_memmove_##name(unit *to, const unit *from, uint bytes) {                         \
    uint count = bytes / sizeof(unit);                                                             \
    EACH(i, count) {                                                                               \
      uint at = to < from ? i : count - 1 - i;                                                     \
      to[at] = from[at];                                                                           \
    }                                                                                              \
  }                                                                                                \
  LOOP void __ocl_memset_##name(unit *to, uint byte, uint bytes) {                                 \
    EACH(i, bytes / sizeof(unit)) to[i] = byte * 0x01010101;                                       \
  }
typedef uint __attribute__((may_alias)) any_word;
INTRINSICS(bytes, uchar)
INTRINSICS(words, any_word)

// Each work-item copies its share at once, so waiting is a barrier.
#define GROUP_COPY(type, to_space, from_space, to_stride, from_stride)                             \
  BUILTIN event_t async_work_group_strided_copy(to_space type *to, const from_space type *from,    \
                                                size_t count, size_t stride, event_t event) {      \
    size_t items = get_local_size(0) * get_local_size(1) * get_local_size(2);                      \
    _Pragma("nounroll") for (size_t i = get_local_linear_id(); i < count; i += items)              \
        to[i * to_stride] = from[i * from_stride];                                                 \
    return event;                                                                                  \
  }                                                                                                \
  BUILTIN event_t async_work_group_copy(to_space type *to, const from_space type *from,            \
                                        size_t count, event_t event) {                             \
    return async_work_group_strided_copy(to, from, count, 1, event);                               \
  }
#define GROUP_COPIES(type)                                                                         \
  GROUP_COPY(type, local, global, 1, stride)                                                       \
  GROUP_COPY(type, global, local, stride, 1)                                                       \
  BUILTIN void prefetch(const global type *from, size_t count) {}
#define ALL_WIDTHS(type)                                                                           \
  GROUP_COPIES(type) GROUP_COPIES(type##2) GROUP_COPIES(type##3)                                   \
  GROUP_COPIES(type##4) GROUP_COPIES(type##8) GROUP_COPIES(type##16)
ALL_WIDTHS(char) ALL_WIDTHS(uchar) ALL_WIDTHS(short) ALL_WIDTHS(ushort)
ALL_WIDTHS(int) ALL_WIDTHS(uint) ALL_WIDTHS(long) ALL_WIDTHS(ulong)
ALL_WIDTHS(float) ALL_WIDTHS(double)

#define WAIT(space)                                                                                \
  BUILTIN void wait_group_events(int count, space event_t *events) {                               \
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                           \
  }
WAIT(private)
WAIT(generic)

// OpenCL 2.0's work-item functions, from those of 1.2.

#ifndef HAS_UNEVEN_GROUPS
BUILTIN size_t get_enqueued_local_size(uint axis) { return get_local_size(axis); }
#endif

BUILTIN size_t get_local_linear_id(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}

BUILTIN size_t get_global_linear_id(void) {
  size_t id = 0;
  for (int axis = 2; axis >= 0; --axis)
    id = id * get_global_size(axis) + get_global_id(axis) - get_global_offset(axis);
  return id;
}

BUILTIN void work_group_barrier(cl_mem_fence_flags flags) { barrier(flags); }

// The barrier itself orders memory only within the work-group.
BUILTIN void work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  if (scope >= memory_scope_device)
    atomic_work_item_fence(flags, memory_order_release, scope);
  barrier(flags);
  if (scope >= memory_scope_device)
    atomic_work_item_fence(flags, memory_order_acquire, scope);
}

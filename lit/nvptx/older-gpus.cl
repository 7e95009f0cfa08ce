// Sub-groups and atomics compile for processors before sm_75.
// REQUIRES: ptxas
// DEFINE: %{cpu} = sm_50
// DEFINE: %{check} = ocl-opt --target=cuda -mcpu=%{cpu} -cl-std=CL3.0 --emit=asm %s -o %t.ptx \
// DEFINE:   && ptxas -arch=%{cpu} -o /dev/null %t.ptx && not grep activemask %t.ptx
// RUN: %{check} && FileCheck %s < %t.ptx
// REDEFINE: %{cpu} = sm_61
// RUN: %{check} && FileCheck %s < %t.ptx
// REDEFINE: %{cpu} = sm_70
// RUN: %{check} && grep st.release %t.ptx

kernel void groups(global float *x, uint count) {
  size_t i = get_global_id(0);
  x[i] = sub_group_reduce_add(sub_group_shuffle_xor(i < count ? x[i] : 0, 1));
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  x[i] += sub_group_elect() + work_group_scan_inclusive_add(x[i]);
}

// CHECK-LABEL: .entry publish
// CHECK:       membar
// CHECK:       st.volatile.global
// CHECK:       ld.volatile.global
// CHECK-NEXT:  membar
kernel void publish(global atomic_int *flags, global int *seen) {
  atomic_store_explicit(flags, 1, memory_order_release);
  *seen = atomic_load_explicit(flags + 1, memory_order_acquire);
}

kernel void others(global atomic_int *words, global atomic_ulong *wide, global atomic_flag *flag, local atomic_uint *ours) {
  int expected = atomic_fetch_add(words, 1) + atomic_exchange(words + 1, 2) + atomic_fetch_min(ours, 3);
  atomic_compare_exchange_strong(words, &expected, atomic_flag_test_and_set(flag));
  atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, memory_order_acq_rel, memory_scope_device);
  atomic_store(wide, atomic_load(wide + 1) + atomic_fetch_max(wide + 2, 4) + atomic_load(ours));
  atomic_flag_clear(flag);
}

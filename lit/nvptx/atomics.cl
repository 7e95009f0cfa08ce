// RUN: ocl-opt --target=cuda -cl-std=CL3.0 %s --emit=asm -o %t.ptx && %ptxas %t.ptx
// RUN: FileCheck %s --implicit-check-not=fence. --implicit-check-not=membar < %t.ptx

// The back end alone would drop the order of these.
// CHECK-LABEL: .entry locked(
// CHECK: atom.global.exch
// CHECK-NEXT: fence.acq_rel
// CHECK: st.global
// CHECK: fence.acq_rel
// CHECK-NEXT: atom.global.exch
kernel void locked(global atomic_int *lock, global int *data) {
  while (atomic_exchange_explicit(lock, 1, memory_order_acquire, memory_scope_device))
    ;
  ++*data;
  atomic_exchange_explicit(lock, 0, memory_order_release, memory_scope_device);
}

// CHECK-LABEL: .entry strongest(
// CHECK: fence.sc
// CHECK-NEXT: atom.global.add.u32
// CHECK-NEXT: fence.sc
// CHECK: fence.sc
// CHECK: atom.acquire{{.*}}.cas.b32
kernel void strongest(global atomic_uint *count) {
  uint seen = atomic_fetch_add(count, 1);
  atomic_compare_exchange_strong(count, &seen, 0);
}

// CHECK-LABEL: .entry wide(
// CHECK: atom.global.add.u64
// CHECK: atom.global.min.s64
// CHECK: atom.global.max.u64
// CHECK: atom{{.*}}.cas.b64
kernel void wide(global long *n) {
  atom_inc(n), atom_min(n, -5L), atom_max((global ulong *)n, 5UL), atom_cmpxchg(n, 1L, 2L);
}

// CHECK-LABEL: .entry barriers(
// CHECK: bar.sync
// CHECK-NEXT: membar.gl
// CHECK-NEXT: bar.sync
// CHECK-NEXT: membar.gl
kernel void barriers(void) {
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_work_group);
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
}

// The functions that ask for a pointer's space, atomics on floats, and a choice among literals.
// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan -cl-std=CL2.0 %s -o %t.spv --reflect=%t.json
// DEFINE: %{all} = %run-vulkan %t.spv --kernel spaces turn=1 out=zeros:3 --global 1 --expect out=21,4,1 \
// DEFINE:   && %run-vulkan %t.spv --kernel floats all=0,100,5,5 --global 64 --expect all=96,36,-3,60 \
// DEFINE:   && %run-vulkan %t.spv --kernel strings n=5 --global 1 | FileCheck %s
// RUN: %{all}
// RUN: ocl-opt --target=vulkan -cl-std=CL2.0 %s -o %t.spv --reflect=%t.json --vulkan-physical-addressing -O0 && %{all}
// CHECK: 5 is odd, and leaves two

// RUN: ocl-opt --target=cuda -cl-std=CL2.0 %s -o %t.ptx && %ptxas %t.ptx && FileCheck %s --check-prefix=PTX < %t.ptx
// PTX-DAG: isspacep.global
// PTX-DAG: isspacep.shared
// PTX-DAG: atom{{.*}}cas

static int space_of(int *p) {
  return (to_global(p) != 0) * 1 + (to_local(p) != 0) * 2 + (to_private(p) != 0) * 4;
}

kernel void spaces(int turn, global int *out) {
  local int shared;
  int own, *all[] = {out, &shared, &own};
  out[0] = space_of(all[turn]) * 10 + (get_fence(all[turn]) == CLK_LOCAL_MEM_FENCE);
  out[1] = space_of(all[turn + 1]);
  out[2] = space_of(all[turn - 1]);
}

kernel void floats(global float *all) {
  global atomic_float *at = (global atomic_float *)all;
  float mine = get_global_id(0) - 3.0f;
  atomic_fetch_add(at, 1.5f);
  atomic_fetch_sub_explicit(at + 1, 1.0f, memory_order_relaxed, memory_scope_all_svm_devices);
  atomic_fetch_min(at + 2, mine);
  atomic_fetch_max(at + 3, mine);
}

kernel void strings(int n) {
  constant char *names[] = {"none", "one", "two"};
  printf("%d is %s, and leaves %s\n", n, n & 1 ? "odd" : "even", names[n % 3]);
}

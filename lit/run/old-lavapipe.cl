// Debian 12's own lavapipe ends loops after 65,535 rounds, so any other device comes first.
// REQUIRES: vulkan-device, pocl, swiftshader
// DEFINE: %{old} = $(ls /usr/share/vulkan/icd.d/lvp_icd*.json)
// DEFINE: %{count} = ocl-run %s --kernel count out=0,0 rounds=100000 --global 1 --expect out=100000,0
// RUN: bash -c 'VK_DRIVER_FILES=%{old} OCL_ICD_VENDORS=%pocl-vendors %{count}' 2>&1 | not grep 'warning\|error'
// RUN: bash -c 'VK_DRIVER_FILES=%{old}:/usr/lib/chromium/vk_swiftshader_icd.json %{count} --target vulkan'

// RUN: not bash -c 'VK_DRIVER_FILES=%{old} %{count} --target vulkan' 2>&1 | FileCheck %s
// CHECK: warning: {{.*}}llvmpipe{{.*}} may end a kernel's loops after 65,535 rounds

// DEFINE: %{rows} = VK_DRIVER_FILES=%{old} ocl-run %s --target vulkan -cl-std=CL3.0 --kernel rows out=0
// RUN: bash -c '%{rows} --global 16x2 --local 16x2 --expect out=32' 2>&1 | not grep 'warning\|error'
// RUN: %refused bash -c '%{rows} --global 3x2 --local 3x2' 2>&1 | FileCheck %s --check-prefix=ROWS
// ROWS: this lavapipe miscounts sub-groups

kernel void count(global uint *out, uint rounds) {
  uint x = 1, done = 0;
  for (uint i = 0; i < rounds; ++i, ++done) {
    x = x * 1664525 + 1013904223;
    if (x == 0x12345)
      done += out[1];
  }
  out[0] = done;
}

#ifdef cl_khr_subgroups
kernel void rows(global uint *out) {
  if (get_sub_group_local_id() == 0)
    atomic_add(out, get_sub_group_size());
}
#endif

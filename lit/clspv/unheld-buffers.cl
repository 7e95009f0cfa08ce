// Under clvk only a kernel with a use for addresses gets them.
// DEFINE: %{map} = %as-clvk -physical-storage-buffers -arch=spir64 %s -o %t.spv
// RUN: %{map} && ocl-clspv-reflection %t.spv | FileCheck %s
// RUN: %{map} --disable-quirk=clvk-unheld-buffers && ocl-clspv-reflection %t.spv | not grep argKind,buffer

// CHECK: kernel,plain,arg,out,{{.*}},argKind,buffer
kernel void plain(global int *out, global int *in, int count) {
  for (int i = get_global_id(0); i < count; i += 64)
    out[i] = in[i];
}

// CHECK: kernel,tested,arg,out,{{.*}},argKind,pointer_pushconstant
kernel void tested(global int *out, global int *in) { *out = in ? *in : 1; }

// CHECK: kernel,flagged,arg,out,{{.*}},argKind,pointer_pushconstant
kernel void flagged(global int *out, global int *in, int is_given) { *out = is_given ? in[1] : 1; }

// CHECK: kernel,followed,arg,out,{{.*}},argKind,pointer_pushconstant
kernel void followed(global ulong *out) { *out = *(global int *)*out; }

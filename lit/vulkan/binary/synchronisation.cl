// REQUIRES: spirv-tools
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-std=CL3.0 --emit=obj %s -o %t.spv

// RUN: %{compile} --kernel=neighbours && %check-shader %t.spv | FileCheck %s --check-prefix=NEIGHBOURS
// NEIGHBOURS: OpDecorate %neighbours_data Coherent
#ifndef ONLY_BYTES
kernel void neighbours(global int *data) {
  size_t i = get_global_id(0);
  data[i] = i;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  data[64 + i] = data[i ^ 1];
}
#endif

// A volatile byte is not part of a word, which might end beyond the buffer.
// RUN: %{compile} --kernel=last --device-features=storageBuffer8BitAccess -DONLY_BYTES
// RUN: %check-shader %t.spv | FileCheck %s --check-prefix=LAST --implicit-check-not=OpAtomic
// LAST: OpDecorate %last_bytes_bytes Volatile
kernel void last(volatile global uchar *bytes) { bytes[4] = bytes[5]; }

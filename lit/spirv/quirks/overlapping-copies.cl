// REQUIRES: spirv-tools, pocl
// DEFINE: %{run} = ocl-run %s --target spirv -cl-std=CL2.0 --global 1 bytes=1,2,3,4,5,6,7,8,9,10,11,12 n=12 \
// DEFINE:   --expect bytes=2,1,2,3,4,5,6,7,8,9,12,12
// RUN: %{run} && %{run} --compiler-flag=-O0
// RUN: %compile -cl-std=CL2.0 && %validate %t.spv | grep OpCopyMemorySized | count 2
// RUN: %compile -cl-std=CL2.0 --disable-quirk=spirv-overlapping-copies
// RUN: %validate %t.spv | grep OpCopyMemorySized | count 4

kernel void k(global uchar *bytes, uint n) {
  uchar own[16];
  __builtin_memcpy(own, bytes, n);
  __builtin_memmove(own + 2, own, 9);
  __builtin_memcpy(bytes, own, n);
  __builtin_memmove(bytes, (uchar *)bytes + 1, n - 1);
}

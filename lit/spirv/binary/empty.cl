// OpCopyMemorySized may not copy nothing.
// REQUIRES: spirv-tools
// RUN: ocl-opt --target=spirv -O0 %s --emit=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s --implicit-check-not=OpCopyMemory
// RUN: ocl-opt --target=spirv -O2 %s --emit=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s --implicit-check-not=OpCopyMemory
// CHECK: OpStore

typedef struct {} Empty;

kernel void argument(Empty empty, global int *o) { *o = 1; }

kernel void assignment(global Empty *to, global Empty *from) { *to = *from; }

kernel void no_bytes(global int *to, global int *from) {
  __builtin_memset(to, 1, 0);
  __builtin_memmove(to, from, 0);
}

// RUN: ocl-opt --target=r600 --emit=obj %s -o %t.o
// RUN: %refused ocl-opt --target=r600 --emit=obj %s -o %t.o --disable-quirk=r600-several-latches 2>&1 | FileCheck %s
// CHECK: LLVM's R600 back end cannot compile this kernel

kernel void k(global uint *data, uint left) {
  uint x = data[0];
again:
  if (x & 1) {
    x = data[x % 7] * 3;
    if (x & 2 && --left)
      goto again;
  }
  x = data[x % 5] + 1;
  if (x & 4) {
    data[1] = x;
    if (--left)
      goto again;
  }
  data[0] = x;
}

// A word at a byte offset is moved as bytes if it turns out not to be aligned.
// RUN: ocl-opt --target=r600 -S %s | FileCheck %s
// CHECK-DAG: store i32 {{.*}} align 4
// CHECK-DAG: store {{(volatile )?}}i8
// RUN: ocl-opt --target=r600 -S %s --disable-quirk=r600-odd-addresses | not grep 'store.* i8'

kernel void k(global uchar *bytes, int at, uint word) { *(global uint *)(bytes + at) = word; }

// With physical addresses a pointer means the same in every launch.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan --vulkan-physical-addressing -cl-std=CL2.0 %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 --kernel
// DEFINE: %{all} = %{run} nulls a=null b=5 out=zeros:2 --expect out=1,5 \
// DEFINE:   && %{run} variables n=1 out=zeros:3 --expect out=20,7,2 | FileCheck %s \
// DEFINE:   && %{run} keep data=4,5,6 shelf=0 --then --global 1 --kernel fetch shelf=%%shelf out=0 --expect out=6
// RUN: %{compile} && %{all}
// RUN: grep bufferDeviceAddress %t.json && grep -c '"descriptor"' %t.json | grep -x 1
// RUN: %{compile} -O0 && %{all}
// RUN: %{compile} --device-features=bufferDeviceAddress,shaderStorageImageWriteWithoutFormat && %{all}
// RUN: %{compile} --clvk && %{all}
// CHECK: n is 1, and a pointer is 0x123456789a

// Under clvk a kernel without values keeps its images' formats among the variables.
// RUN: %{compile} --clvk && %{run} paint picture=%t.npy,size=1x1,format=RGBA/UNSIGNED_INT8

// RUN: %refused %{compile} --device-features=shaderInt64 2>&1 | FileCheck %s --check-prefix=LACKS
// LACKS: this needs bufferDeviceAddress, which the device lacks
// RUN: %misused %{compile} -mtriple=spirv32 2>&1 | FileCheck %s --check-prefix=NARROW
// NARROW: physical addresses do not fit

kernel void nulls(global int *a, global int *b, global int *out) {
  out[0] = !a;
  out[1] = *(a ? a : b);
}

constant int table[] = {10, 20};
global int first = 6, second = 7, *pointers[] = {&first, &second};

kernel void variables(int n, global int *out) {
  printf("n is %d, and a pointer is %p\n", n, (global int *)0x123456789a);
  int own[] = {1, 2}, *either[] = {out, own};
  out[0] = table[n], out[1] = *pointers[n], out[2] = either[n][n];
}

kernel void keep(global int *data, global ulong *shelf) { *shelf = (ulong)(data + 1); }
kernel void fetch(global ulong *shelf, global int *out) { *out = ((global int *)*shelf)[1]; }

kernel void paint(write_only image2d_t picture) { write_imageui(picture, (int2)0, 300); }

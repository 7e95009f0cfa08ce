// A flag that the target would ignore is wrong usage.
// DEFINE: %{misused} = %misused ocl-opt %s -o %t
// RUN: %{misused} --target=cuda --clvk 2>&1 | FileCheck %s
// CHECK: error: --clvk does not go with the target cuda
// RUN: %{misused} --target=r600 --spirv-version=1.3
// RUN: %{misused} --target=nvcl --cuda-global-offset
// RUN: %{misused} --target=vulkan --r600-texture-base=2
// RUN: %{misused} --target=spirv --vulkan-table-buffer
// RUN: %{misused} --target=spirv --device-features
// RUN: %{misused} --target=cuda --device-push-constants=256
// RUN: %{misused} --target=r600 --device-native-builtins=sin

// RUN: ocl-opt %s -o %t --target=spirv --spirv-version=1.3
// RUN: ocl-opt %s -o %t --target=vulkan --spirv-version=1.3 --clvk

kernel void k(global int *out) { *out = 1; }

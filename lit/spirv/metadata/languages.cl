// DEFINE: %{run} = ocl-opt -passes=spirv-translate-metadata -S %s
// RUN: %{run} -mtriple=spir -cl-std=CL1.0 | FileCheck %s -DL=3 -DV=100000 -DA=1
// RUN: %{run} -mtriple=spir64 -cl-std=CL1.2 | FileCheck %s -DL=3 -DV=102000 -DA=2
// RUN: %{run} -mtriple=spirv32 -cl-std=CL2.0 | FileCheck %s -DL=3 -DV=200000 -DA=1
// RUN: %{run} -mtriple=spirv64 -cl-std=CL3.0 | FileCheck %s -DL=3 -DV=300000 -DA=2
// RUN: %{run} -mtriple=spirv64 -cl-std=CLC++1.0 | FileCheck %s -DL=6 -DV=100000 -DA=2
// RUN: %{run} -mtriple=spirv64 -cl-std=CLC++2021 | FileCheck %s -DL=6 -DV=202100000 -DA=2

// CHECK: !opencl.ocl.version =
// CHECK: !spirv.Source = !{![[SOURCE:[0-9]+]]}
// CHECK: !spirv.MemoryModel = !{![[MODEL:[0-9]+]]}
// CHECK-DAG: ![[SOURCE]] = !{i32 [[L]], i32 [[V]]}
// CHECK-DAG: ![[MODEL]] = !{i32 [[A]], i32 2}
kernel void k(void) {}

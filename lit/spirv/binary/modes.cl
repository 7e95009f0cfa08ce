// Each mode appears once, both through stock llc after the pass alone and from the target.
// REQUIRES: spirv-tools
// RUN: ocl-opt -mtriple=spirv64 -cl-std=CL3.0 -passes=spirv-translate-metadata %s | llc -filetype=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s --implicit-check-not=OpExecutionMode
// RUN: ocl-opt --target=spirv -cl-std=CL3.0 %s --emit=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s --implicit-check-not=OpExecutionMode

// CHECK: OpExecutionMode %k LocalSize 4 2 1
// CHECK: OpExecutionMode %k LocalSizeHint 8 1 1
// CHECK: OpExecutionMode %k VecTypeHint 262149
// CHECK: OpExecutionMode %k SubgroupSize 8
// CHECK: OpExecutionMode %k ContractionOff
// CHECK: OpSource OpenCL_C 300000
__attribute__((reqd_work_group_size(4, 2, 1), work_group_size_hint(8, 1, 1)))
__attribute__((vec_type_hint(float4), intel_reqd_sub_group_size(8)))
kernel void k(global int *o) { *o = 1; }

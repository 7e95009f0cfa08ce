// REQUIRES: spirv-tools
// RUN: ocl-opt --target=spirv -cl-std=CL2.0 %s --emit=obj -o %t.spv
// RUN: %validate %t.spv | FileCheck %s --implicit-check-not='LinkageAttributes "_Z'
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

// CHECK: OpString "kernel_arg_type.described.count*,float4*,"
// CHECK: OpString "kernel_arg_type_qual.described.restrict const,volatile,"
// CHECK: OpName %counts "counts"
// CHECK-DAG: OpDecorate %counts FuncParamAttr NoWrite
// CHECK-DAG: OpDecorate %counts FuncParamAttr NoAlias
typedef uint count;
kernel void described(global const count *restrict counts, global volatile float4 *o) { *o = *counts; }

// CHECK: [[ORDER:%.*]] = OpImageQueryOrder %uint %image
// CHECK-NEXT: OpIAdd %uint [[ORDER]] %uint_4272
// CHECK: [[FORMAT:%.*]] = OpBitcast %_ptr_UniformConstant_uchar
// CHECK: printf [[FORMAT]]
kernel void print(read_only image2d_t image) { printf("%d\n", get_image_channel_order(image)); }

// PoCL has no half, so these are only validated.
// CHECK: OpImageRead %v4float
// CHECK: OpFConvert %v4half
// CHECK: OpImageWrite
kernel void halves(read_write image2d_t both, global int4 *n) {
  write_imageh(both, n->xy, read_imageh(both, n->zw) + convert_half4_rtz(*n));
}

// CHECK: OpAtomicCompareExchange %uint
// CHECK: OpAtomicSMin %uint
kernel void swap(global atomic_float *f, global atomic_int *i, float expected) {
  atomic_fetch_min(i, atomic_compare_exchange_weak(f, &expected, 1.0f));
}

// CHECK: OpGenericCastToPtrExplicit {{.*}} CrossWorkgroup
kernel void space(global int *g, local int *l) { *g = to_global(*l ? (int *)g : (int *)l) != 0; }

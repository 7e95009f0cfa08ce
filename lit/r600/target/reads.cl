// Reads: slots, coordinates and their kinds.
// RUN: ocl-opt --target=r600 -S %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant sampler_t repeat = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

// Literals take the slots after the arguments, in the order of their first use.
// CHECK-LABEL: @literals(
// CHECK: @llvm.r600.tex(<4 x float> <float 5.000000e-01, float 2.500000e-01, float 0.000000e+00, float 0.000000e+00>, i32 0, i32 0, i32 0, i32 3, i32 1, i32 1, i32 1, i32 0, i32 0)
// CHECK: @llvm.r600.tex(<4 x float> <float 3.000000e+00, float -4.000000e+00, float 0.000000e+00, float 0.000000e+00>, i32 0, i32 0, i32 0, i32 2, i32 2, i32 0, i32 0, i32 0, i32 0)
// CHECK: @llvm.r600.tex(<4 x float> <float 5.000000e+00, float 6.000000e+00, float 0.000000e+00, float 0.000000e+00>, i32 0, i32 0, i32 0, i32 2, i32 3, i32 0, i32 0, i32 0, i32 0)
// ASM-LABEL: literals:
// ASM-DAG: RID:3 SID:1 CT:NNUU
// ASM-DAG: RID:2 SID:2 CT:UUUU
// ASM-DAG: RID:2 SID:3 CT:UUUU
kernel void literals(read_only image2d_t a, sampler_t unused, read_only image2d_t b, global float4 *out) {
  out[0] = read_imagef(b, repeat, (float2)(0.5f, 0.25f));
  out[1] = read_imagef(a, edge, (int2)(3, -4));
  out[2] = read_imagef(a, (int2)(5, 6));
}

// CHECK-LABEL: @argument(
// CHECK: [[BITS:%.+]] = ptrtoint ptr addrspace(4) %s to i32
// CHECK: [[BIT:%.+]] = and i32 [[BITS]], 1
// CHECK: [[PLAIN:%.+]] = icmp eq i32 [[BIT]], 0
// CHECK: [[N:%.+]] = {{.*}} i32 2, i32 0, i32 1, i32 1, i32 1, i32 0)
// CHECK: [[NX:%.+]] = extractelement <4 x float> [[N]], i64 0
// CHECK: [[U:%.+]] = {{.*}} i32 2, i32 0, i32 0, i32 0, i32 0, i32 0)
// CHECK: [[UX:%.+]] = extractelement <4 x float> [[U]], i64 0
// CHECK: select i1 [[PLAIN]], float [[UX]], float [[NX]]
// ASM-LABEL: argument:
// ASM-DAG: CT:NNNU
// ASM-DAG: CT:UUUU
kernel void argument(read_only image3d_t a, sampler_t s, float4 at, global float *out) {
  *out = read_imagef(a, s, at).x;
}

// The layer is rounded to even, clamped to the hidden size, and never normalised.
// CHECK-LABEL: @layers(
// CHECK: [[COUNT:%.+]] = extractvalue [3 x i32] %__size_a, 2
// CHECK: add i32 [[COUNT]], -1
// CHECK: @llvm.minnum.f32(float {{.*}}, float 2.000000e+00)
// CHECK: insertelement <4 x float> {{.*}}, float [[LAYER:%.+]], i{{32|64}} 1
// CHECK: insertelement <4 x float> {{.*}}, float [[LAYER]], i{{32|64}} 2
// CHECK: i32 2, i32 0, i32 1, i32 0, i32 0, i32 0)
// ASM-LABEL: layers:
// ASM: CT:NUUU
kernel void layers(read_only image1d_array_t a, global float4 *out) {
  *out = read_imagef(a, repeat, (float2)(0.5f, 2.5f));
}

// Integers are the fetched bits; halves are rounded floats; a depth is the first channel.
// CHECK-LABEL: @texels(
// CHECK-NOT: fptosi
// CHECK: fptrunc float {{.*}} to half
// CHECK: [[DEPTH:%.+]] = {{.*}} @llvm.r600.tex({{.*}} i32 4, i32 0, i32 0, i32 0, i32 0, i32 0)
// CHECK: extractelement <4 x float> [[DEPTH]], i64 0
// ASM-LABEL: texels:
// ASM: FLT32_TO_FLT16
kernel void texels(read_only image1d_buffer_t a, read_only image1d_t b, read_only image2d_depth_t c,
                   global int4 *i, global half *h, global float *d) {
  *i = read_imagei(a, 1);
  *h = read_imageh(b, 2).y;
  *d = read_imagef(c, (int2)(3));
}

// Clang loses the values of these two; the driver asks for them again.
// CHECK-LABEL: @program_scope_choice(
// CHECK-DAG: i32 2, i32 0, i32 1, i32 1, i32 0, i32 0)
// CHECK-DAG: i32 2, i32 1, i32 0, i32 0, i32 0, i32 0)
// ASM-LABEL: program_scope_choice:
// ASM-DAG: SID:0 CT:NNUU
// ASM-DAG: SID:1 CT:UUUU
kernel void program_scope_choice(read_only image2d_t a, int c, float2 at, global float4 *out) {
  *out = read_imagef(a, c ? repeat : edge, at);
}

// Ordinary code that the back end alone miscompiles or aborts on.
// RUN: ocl-opt --target=r600 -S %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct { int a, b, c; } Triple;

// The field is read from the parameter block, not through a pointer.
// CHECK-LABEL: @by_value(ptr {{.*}} %out, [3 x i32] %triple, [1 x i16] %h)
// ASM-LABEL: by_value:
// ASM-NOT: #1
// ASM: KC0[3].X
// ASM-NOT: #1
// ASM: func_end
kernel void by_value(global int *out, Triple triple, half h) { *out = triple.c + (int)h; }

// CHECK-LABEL: @unused_load(
// CHECK: @llvm.fake.use
// ASM-LABEL: unused_load:
kernel void unused_load(volatile local int *shared) { *shared; }

constant int odd[] = {1, 3, 5, 7, 11}, even[] = {2, 4, 6, 8, 12};

// Tables are in buffer 2, arguments in buffer 1.
// CHECK-LABEL: @table_in_loop(
// CHECK: sub i32 {{.*}} @odd
// CHECK-NEXT: [[OFFSET:%.+]] = call i32 @llvm.annotation
// CHECK-NEXT: getelementptr i8, ptr addrspace(4) @odd, i32 [[OFFSET]]
// ASM-LABEL: table_in_loop:
// ASM: VTX_READ_32 {{.*}} #2
kernel void table_in_loop(global int *out, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    sum = 3 * sum + odd[i];
  *out = sum;
}

// CHECK-LABEL: @table_chosen(
// CHECK: @llvm.annotation
// ASM-LABEL: table_chosen:
// ASM-DAG: VTX_READ_32 {{.*}} #2
// ASM-DAG: VTX_READ_32 {{.*}} #1
kernel void table_chosen(global int *out, int i, constant int *argument) {
  *out = (i > 2 ? odd : even)[i] + argument[i];
}

// Each address is taken once, where no literal 0 can be in its group.
// ASM-LABEL: table_beside_zero:
// ASM-COUNT-2: MOV * {{.*}} literal.x, Pred_sel_{{[a-z]+ *[[:space:]]+@(odd|even)}}
// ASM-NOT: @{{odd|even}}
// ASM: func_end
kernel void table_beside_zero(global int *out, int i) {
  out[8] = 0;
  *out = (i & 1 ? odd : even)[i];
}

// The optimiser makes a table for this.
// CHECK-LABEL: @checksum(
// CHECK: load i32, ptr addrspace(4)
// ASM-LABEL: checksum:
// ASM: VTX_READ_32 {{.*}} #2
kernel void checksum(global uint *out, uint sum) {
  for (int i = 0; i < 8; ++i)
    sum = sum & 1 ? sum >> 1 ^ 0xedb88320 : sum >> 1;
  *out = sum;
}

// CHECK-LABEL: @private_halves(
// CHECK: alloca [3 x i32], align 4
// CHECK-NOT: {{store i16|store volatile i16|memset}}
// CHECK: ret void
// ASM-LABEL: private_halves:
// ASM-NOT: MOV{{ +\*? *}}T{{[23]}}.X,
// ASM: func_end
kernel void private_halves(global int *out, int i) {
  short halves[5] = {i, 7};
  *out = halves[i];
}

// CHECK-LABEL: @sampled_in_two_blocks(
// CHECK: @llvm.r600.tex
// CHECK: @llvm.fake.use
// CHECK: insertelement <4 x float> {{.*}}, float {{[2-9]}}.000000e+00, i32 3
// CHECK-NEXT: @llvm.r600.tex
// ASM-LABEL: sampled_in_two_blocks:
kernel void sampled_in_two_blocks(read_only image2d_t a, global float *out, int i) {
  float first = read_imagef(a, (int2)(i, 0)).x;
  if (*out > first)
    *out = first + read_imagef(a, (int2)(i, 1)).x;
}

// ASM-LABEL: narrow_division:
// ASM-NOT: RECIP_IEEE
// ASM: RECIP_UINT
kernel void narrow_division(global uint *out, short a, uchar b) { *out = a / (uint)b; }

// CHECK-LABEL: @from_long(
// CHECK-NOT: sitofp
// CHECK: uitofp i64
kernel void from_long(global float *out, long a) { *out = a; }

// ASM-LABEL: signed_zeros:
// ASM-NOT: {{MIN|MUL_IEEE.* 0.0}}
// ASM: func_end
kernel void signed_zeros(global float *out, float a, float b) {
  out[0] = a < b ? a : b;
  out[1] = a * -0.0f;
}

// ASM-LABEL: unaligned:
// ASM-COUNT-2: VTX_READ_8
kernel void unaligned(global uchar2 *out, global uchar *in) { *out = vload2(0, in); }

// ASM-LABEL: short_vectors:
kernel void short_vectors(global int *out, char a, int i) {
  char2 pairs[2] = {a, (char)i};
  pairs[1].y += pairs[i & 1].x;
  *out = pairs[*out & 1].y;
}

// CHECK-LABEL: @two_lanes(
// CHECK-NOT: load <2 x
// CHECK: ret void
// ASM-LABEL: two_lanes:
// ASM-COUNT-2: TEX_SAMPLE
kernel void two_lanes(read_only image2d_t a, float2 at, global float2 *more, global float4 *out) {
  const sampler_t s = CLK_FILTER_LINEAR;
  *out = read_imagef(a, s, at) + read_imagef(a, s, *more);
}

// CHECK-LABEL: @counters(
// CHECK: store volatile i32 0, ptr addrspace(3)
// CHECK-NOT: fence
// CHECK: [[WORDS:%.+]] = lshr i32 {{.*}}, 2
// CHECK-NEXT: [[TOTAL:%.+]] = inttoptr i32 [[WORDS]]
// CHECK-NEXT: atomicrmw {{.*}}add ptr addrspace(1) [[TOTAL]], i32 1
// CHECK: atomicrmw {{.*}}sub ptr addrspace(3) %tile, i32 1
// ASM-LABEL: counters:
// ASM: ATOMIC_ADD
// ASM: CF_END
// ASM: LDS_SUB
kernel void counters(global int *total, local int *tile) {
  tile[1] = 0;
  mem_fence(CLK_LOCAL_MEM_FENCE);
  atomic_inc(total);
  atomic_dec(tile);
}

// ASM-LABEL: ends_with_barrier:
// ASM: CF_END
// ASM: GROUP_BARRIER
kernel void ends_with_barrier(global int *out) {
  *out = 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
}

// CHECK-LABEL: @half_maths(
// CHECK: @llvm.sqrt.f{{16|32}}
// ASM-LABEL: half_maths:
// ASM: FLT16_TO_FLT32
kernel void half_maths(global half4 *h, global float4 *out) { *out = convert_float4(sqrt(*h)); }

// CHECK: attributes #0 = {{.*}} noimplicitfloat {{.*}}"amdgpu-promote-alloca-to-vector-max-regs"="0"

// What clvk reads from the binary, and lays out its push constants by.
// RUN: %as-clvk -cl-std=CL2.0 -hack-image1d-buffer-bgra %s -o %t.spv
// RUN: %check-shader %t.spv | FileCheck %s --implicit-check-not=SpecConstantGlobalOffset

// CHECK: [[TABLE:%[0-9]+]] = OpString "0a000000140000001e000000"

// A helper reads its kernel's push constants. Only the fields in use take room.
__attribute__((noinline)) size_t place(void) { return get_global_id(0) + get_group_id(1); }

// CHECK: Kernel %regions
// CHECK: ArgumentPodPushConstant {{%[0-9]+}} %uint_1 %uint_80 %uint_4
kernel void regions(global int *out, int n) {
  out[place()] = get_global_size(0) + get_enqueued_local_size(0) + n;
}

// Values and formats share one array in clvk, even when the values go to a buffer.
// CHECK: Kernel %spills
// CHECK: ChannelOrderPushConstant {{%[0-9]+}} %uint_2 %uint_96 %uint_4
// CHECK: ArgumentPodUniform {{%[0-9]+}} %uint_1 %uint_0 %uint_2 %uint_100 %uint_160
typedef struct { int all[40]; } Values;
kernel void spills(global int *out, Values values, read_only image2d_t image) {
  out[0] = values.all[0] + get_image_channel_order(image);
}

// A plain image takes the sampler as it is.
// CHECK: Kernel %plain
// CHECK-NOT: PushConstant
kernel void plain(global int4 *out, read_only image2d_t image, sampler_t sampler) {
  *out = read_imagei(image, sampler, (float2)out->x);
}

// CHECK: Kernel %volume
// CHECK: NormalizedSamplerMaskPushConstant
kernel void volume(global float4 *out, read_only image3d_t image, sampler_t sampler, float4 at) {
  *out = read_imagef(image, sampler, at);
}

// CHECK: Kernel %swapped
// CHECK: ChannelOrderPushConstant
kernel void swapped(global float4 *out, read_only image1d_buffer_t image, int at) {
  *out = read_imagef(image, at);
}

constant int table[] = {10, 20, 30};
kernel void small(global int *out) {
  local int few[5];
  few[*out] = table[*out];
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = few[0];
}

kernel void large(global int *out) {
  local int many[50];
  many[*out] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  *out = many[0];
}

// CHECK: PushConstantGlobalOffset %uint_0 %uint_12
// CHECK: PushConstantEnqueuedLocalSize %uint_16 %uint_12
// CHECK: PushConstantGlobalSize %uint_32 %uint_12
// CHECK: PushConstantRegionOffset %uint_48 %uint_12
// CHECK: PushConstantRegionGroupOffset %uint_64 %uint_12
// CHECK: ConstantDataStorageBuffer %uint_1 %uint_0 [[TABLE]]
// CHECK: WorkgroupVariableSize %large_many %uint_200
// CHECK-NOT: WorkgroupVariableSize

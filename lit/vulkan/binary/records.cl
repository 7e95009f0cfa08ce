// The records and the JSON describe the same layout.
// REQUIRES: spirv-tools
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %check-shader %t.spv | FileCheck %s
// RUN: tr -d ' \n"' < %t.json | FileCheck %s --check-prefix=JSON

// CHECK-DAG: OpCapability StorageImageWriteWithoutFormat
// CHECK-DAG: OpCapability Float64
// CHECK-DAG: OpString "kernel_features.every.shaderSignedZeroInfNanPreserveFloat32,shaderStorageImageWriteWithoutFormat"
// CHECK-DAG: OpString "reqd_work_group_size(8,4,1)"
// CHECK-DAG: OpDecorate %every_out Restrict
// CHECK-DAG: OpDecorate %every_table NonWritable

// CHECK:      [[K:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} Kernel %every {{%[0-9]+}} %uint_9
// CHECK-NEXT: PropertyRequiredWorkgroupSize [[K]] %uint_8 %uint_4 %uint_1
// CHECK:      ArgumentStorageBuffer [[K]] %uint_0 %uint_1 %uint_0
// CHECK:      ArgumentSampledImage [[K]] %uint_2 %uint_1 %uint_1
// CHECK-NEXT: ImageArgumentInfoChannelOrderPushConstant [[K]] %uint_2 %uint_20 %uint_4
// CHECK:      ArgumentSampler [[K]] %uint_3 %uint_1 %uint_2
// CHECK-NEXT: NormalizedSamplerMaskPushConstant [[K]] %uint_3 %uint_28 %uint_4
// CHECK:      ArgumentStorageImage [[K]] %uint_4 %uint_1 %uint_3
// CHECK-NEXT: ImageArgumentInfoChannelDataTypePushConstant [[K]] %uint_4 %uint_24 %uint_4
// CHECK:      ArgumentUniformTexelBuffer [[K]] %uint_5 %uint_1 %uint_4
// CHECK:      ArgumentWorkgroup [[K]] %uint_6 %uint_19 %uint_1
// CHECK:      ArgumentStorageBuffer [[K]] %uint_8 %uint_1 %uint_5
// CHECK:      ArgumentPodPushConstant [[K]] %uint_1 %uint_0 %uint_1
// CHECK:      ArgumentPodPushConstant [[K]] %uint_7 %uint_4 %uint_16

// JSON:      name:out
// JSON-SAME: what:buffer,where:descriptor,set:1,binding:0}
// JSON-SAME: what:value,where:push_constant,offset:0,size:1}
// JSON-SAME: what:texture,where:descriptor,set:1,binding:1},{what:channel_order,where:push_constant,offset:20,size:4}
// JSON-SAME: what:normalized_sampler,where:descriptor,set:1,binding:2},{what:sampler_bits,where:push_constant,offset:28,size:4}
// JSON-SAME: what:local_bytes,where:spec_constant,id:19}
// JSON-SAME: literal_samplers:[{normalized:true,addressing:clamp,filter:linear,bindings:[{what:sampler,where:descriptor,set:0,binding:0}]}]
// JSON-SAME: push_constant_bytes:32,features:[shaderSignedZeroInfNanPreserveFloat32,shaderStorageImageWriteWithoutFormat]
__attribute__((reqd_work_group_size(8, 4, 1)))
kernel void every(global float4 *restrict out, char small, read_only image3d_t volume, sampler_t how,
                  write_only image2d_t marks, read_only image1d_buffer_t line, local float *scratch,
                  float4 at, constant float *table) {
  const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  scratch[0] = table[small];
  *out = read_imagef(volume, how, at) + read_imagef(volume, border, at) + read_imagef(line, 1);
  write_imageui(marks, (int2)0, get_image_channel_order(volume));
}

// CHECK:      [[K:%[0-9]+]] = OpExtInst %void {{%[0-9]+}} Kernel %spills
// CHECK:      ArgumentPodStorageBuffer [[K]] %uint_0 %uint_1 %uint_1 %uint_0 %uint_128
// CHECK:      ArgumentPodStorageBuffer [[K]] %uint_2 %uint_1 %uint_1 %uint_128 %uint_4
// JSON-SAME: what:value,where:value_buffer,set:1,binding:1,offset:128,size:4}
// JSON-SAME: push_constant_bytes:0,features:[shaderFloat64,shaderInt64,
kernel void spills(double16 many, global double *out, int which) { *out = many[which]; }

// CHECK:      LiteralSampler %uint_0 %uint_0 %uint_37
// CHECK-NEXT: SpecConstantWorkgroupSize %uint_0 %uint_1 %uint_2
// CHECK-NEXT: SpecConstantGlobalOffset %uint_3 %uint_4 %uint_5
// CHECK-NEXT: SpecConstantWorkDim %uint_6

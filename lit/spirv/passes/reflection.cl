// RUN: ocl-opt --target=spirv %s -disable-output --reflect=- | tr -d ' \n' | FileCheck %s
// CHECK: "target":"spirv","triple":"spirv64v1.2-unknown-unknown"
// CHECK-SAME: "name":"image"{{.*}}[{"what":"texture","where":"kernel_arg","index":0}]
// CHECK-SAME: "qualifiers":["const"]{{.*}}[{"what":"buffer","where":"kernel_arg","index":1}]
// CHECK-SAME: [{"what":"local_bytes","where":"kernel_arg","index":2}]
// CHECK-SAME: "literal_samplers":[{"normalized":false,"addressing":"clamp","filter":"nearest","bindings":[]}]
// CHECK-SAME: "required_size":[4,2,1]
__attribute__((reqd_work_group_size(4, 2, 1)))
kernel void k(read_only image2d_t image, global const int2 *at, local float4 *o) {
  const sampler_t sampler = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  *o = read_imagef(image, sampler, *at);
}

// DEFINE: %{compile} = ocl-opt --target=vulkan --clvk -S %s
// RUN: %{compile} --kernel=without_value | FileCheck %s
// CHECK: [[IS_GIVEN:%.*]] = icmp ne i32 [[BITS:%.*]], 0
// CHECK: select i1 [[IS_GIVEN]], i32 [[BITS]]
// CHECK: store i32 {{.*}} @program.variables

// RUN: %{compile} --kernel=without_value --disable-quirk=vulkan-forgotten-facts | not grep program.variables
// RUN: %{compile} --kernel=with_value | not grep program.variables

kernel void without_value(read_only image2d_array_t image, sampler_t how, global float4 *out) {
  *out = read_imagef(image, how, *out);
}

kernel void with_value(read_only image2d_array_t image, sampler_t how, global float4 *out, float4 at) {
  *out = read_imagef(image, how, at);
}

// Slots are sorted by fact and then by argument, restart in each kernel, and are listed highest
// first. Masks and formats have a list each.
// RUN: clang -target spirv32 -O1 -S -emit-llvm %s -o %t.in.ll
// RUN: ocl-opt -passes=set-image-metadata -S %t.in.ll -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: ocl-opt -passes=set-image-metadata,set-image-metadata -S %t.in.ll | diff - %t.ll

// CHECK: %0 = type { { i32, i32, i32, i32 } }

// CHECK:      define {{.*}} @formats({{.*}} !push_constants_image_channel [[FORMATS:![0-9]+]] {
// CHECK:      call {{.*}}data_type{{.*}} %2){{.*}} !image_getter_push_constant_offset [[S3:![0-9]+]]
// CHECK:      call {{.*}}order{{.*}} %2){{.*}} !image_getter_push_constant_offset [[S1:![0-9]+]]
// CHECK:      call {{.*}}data_type{{.*}} %1){{.*}} !image_getter_push_constant_offset [[S2:![0-9]+]]
// CHECK:      call {{.*}}order{{.*}} %1){{.*}} !image_getter_push_constant_offset [[S0:![0-9]+]]
kernel void formats(global int *out, image2d_t a, write_only image1d_t b) {
  out[0] = get_image_channel_data_type(b);
  out[1] = get_image_channel_order(b);
  out[2] = get_image_channel_data_type(a);
  out[3] = get_image_channel_order(a);
}

// CHECK:      define {{.*}} @two_samplers({{.*}} !push_constants_sampler_mask [[TWO:![0-9]+]] {
// CHECK:      @clspv.get_normalized_sampler_mask(), !sampler_mask_push_constant_offset [[S1]]
// CHECK:      @clspv.get_normalized_sampler_mask(), !sampler_mask_push_constant_offset [[S0]]
// CHECK:      @clspv.get_normalized_sampler_mask(), !sampler_mask_push_constant_offset [[S1]]
kernel void two_samplers(global float4 *p, image3d_t v, sampler_t first, sampler_t second) {
  p[0] = read_imagef(v, second, p[0]);
  p[1] = read_imagef(v, first, p[1]);
  p[2] = read_imagef(v, second, p[2]);
}

// CHECK:      define {{.*}} @one_getter({{.*}} !push_constants_image_channel [[ONE:![0-9]+]] !push_constants_sampler_mask [[AFTER_ONE:![0-9]+]] {
kernel void one_getter(sampler_t s, global float4 *p, image3d_t v) {
  *p = read_imagef(v, s, *p) * get_image_channel_data_type(v);
}

// CHECK:      define {{.*}} @two_getters({{.*}} !push_constants_image_channel [[BOTH:![0-9]+]] !push_constants_sampler_mask [[AFTER_BOTH:![0-9]+]] {
kernel void two_getters(sampler_t s, global float4 *p, image3d_t v) {
  *p = read_imagef(v, s, *p) * get_image_channel_data_type(v) / get_image_channel_order(v);
}

// No slot for a sampler that reads no 3D image, for a literal, or for another query.
// CHECK:      define {{.*}} @none({{.*}} !kernel_arg_type_qual !{{[0-9]+}} {
// CHECK-NOT:  {{fdiv|push_constant}}
// CHECK:      ret void
kernel void none(global float4 *p, image3d_t v, image2d_t flat, sampler_t s) {
  const sampler_t literal = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;
  *p = read_imagef(flat, s, p->xy) + read_imagef(v, literal, *p) + get_image_depth(v);
}

// CHECK-DAG: [[FORMATS]] = !{i32 2, i32 3, i32 1, i32 1, i32 2, i32 1, i32 2, i32 1, i32 0, i32 1, i32 0, i32 0}
// CHECK-DAG: [[TWO]] = !{i32 3, i32 1, i32 2, i32 0}
// CHECK-DAG: [[ONE]] = !{i32 2, i32 0, i32 1}
// CHECK-DAG: [[AFTER_ONE]] = !{i32 0, i32 1}
// CHECK-DAG: [[BOTH]] = !{i32 2, i32 1, i32 1, i32 2, i32 0, i32 0}
// CHECK-DAG: [[AFTER_BOTH]] = !{i32 0, i32 2}
// CHECK-DAG: [[S0]] = !{i32 0}
// CHECK-DAG: [[S1]] = !{i32 1}
// CHECK-DAG: [[S2]] = !{i32 2}
// CHECK-DAG: [[S3]] = !{i32 3}

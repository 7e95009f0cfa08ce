// Getters and reads are found in helpers, behind stack slots, and through choices of handles.
// RUN: clang -target spirv32 -O0 -fno-discard-value-names -S -emit-llvm %s -o %t.in.ll
// RUN: ocl-opt -passes=set-image-metadata -S %t.in.ll -o %t.ll
// RUN: FileCheck %s --implicit-check-not='@order(' --implicit-check-not='@flat_read(' < %t.ll
// RUN: ocl-opt -passes=set-image-metadata,set-image-metadata -S %t.in.ll | diff - %t.ll
//
// Without a 3D read, a helper that reads stays a helper.
// RUN: clang -target spirv32 -O0 -DFLAT_ONLY -S -emit-llvm %s -o - | ocl-opt -passes=set-image-metadata -S \
// RUN:   | FileCheck %s --check-prefix=FLAT --implicit-check-not=push_constant

float4 flat_read(image2d_t image, sampler_t s, float2 at) { return read_imagef(image, s, at); }

#ifdef FLAT_ONLY
// FLAT: call {{.*}} @flat_read(
kernel void flat_only(image2d_t flat, sampler_t s, global float4 *p) { *p = flat_read(flat, s, p->xy); }
#else

int order(image2d_t image) { return get_image_channel_order(image); }
int ignore(sampler_t s) { return 1; }

// CHECK:      define {{.*}} @chosen_image({{.*}} !push_constants_image_channel [[IMAGES:![0-9]+]] {
// CHECK-DAG:  get_image_channel_order{{.*}} %a){{.*}} !image_getter_push_constant_offset [[S0:![0-9]+]]
// CHECK-DAG:  get_image_channel_order{{.*}} %b){{.*}} !image_getter_push_constant_offset [[S1:![0-9]+]]
kernel void chosen_image(global int *out, image2d_t a, image2d_t b) { *out = order(*out ? a : b); }

// CHECK:      define {{.*}} @chosen_sampler({{.*}} !push_constants_sampler_mask [[SAMPLERS:![0-9]+]] {
// CHECK:      !sampler_mask_push_constant_offset [[S0]]
// CHECK:      read_imagef{{.*}} %s,
// CHECK:      !sampler_mask_push_constant_offset [[S1]]
// CHECK:      read_imagef{{.*}} %t,
kernel void chosen_sampler(global float4 *p, image3d_t v, sampler_t s, sampler_t t, int c) {
  *p = read_imagef(v, c ? s : t, *p);
}

// The 2D read is rescaled too. A helper that does not read is not taken for a read.
// CHECK:      define {{.*}} @shared(
// CHECK:      call {{.*}} @_Z13get_image_dim11ocl_image3d({{.*}} %v)
// CHECK:      call {{.*}} @_Z13get_image_dim11ocl_image2d({{.*}} %flat)
// CHECK:      select <2 x i1>
// CHECK:      [[AT:%.+]] = select <2 x i1>
// CHECK-NEXT: read_imagef{{.*}} %flat, {{.*}} %s, <2 x float> noundef [[AT]])
// CHECK-NOT:  get_image_dim
// CHECK:      call {{.*}} @ignore({{.*}} %s)
kernel void shared(global float4 *p, image3d_t v, image2d_t flat, sampler_t s) {
  p[0] = read_imagef(v, s, p[0]);
  p[1] = flat_read(flat, s, p[1].xy);
  p[2] = ignore(s);
}

// A literal that a choice hid is normalized here, and needs no slot.
// CHECK:      define {{.*}} @chosen_literal(
// CHECK:      [[COPY:%.+]] = call {{.*}} @__translate_sampler_initializer(i32 35)
// CHECK-NEXT: get_image_dim
// CHECK-NEXT: sitofp
// CHECK-NEXT: [[AT:%.+]] = fdiv
// CHECK-NEXT: read_imagef{{.*}} [[COPY]], <4 x float> noundef [[AT]])
kernel void chosen_literal(global float4 *p, image3d_t v, sampler_t s, int c) {
  const sampler_t literal = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  *p = read_imagef(v, c ? literal : s, *p);
}

// CHECK-DAG: [[IMAGES]] = !{i32 2, i32 1, i32 0, i32 1, i32 0, i32 0}
// CHECK-DAG: [[SAMPLERS]] = !{i32 3, i32 1, i32 2, i32 0}
// CHECK-DAG: [[S0]] = !{i32 0}
// CHECK-DAG: [[S1]] = !{i32 1}
#endif

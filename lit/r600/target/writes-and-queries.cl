// Writes and queries, and functions that only look like them.
// RUN: ocl-opt --target=r600 -S %s -o %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM

// CHECK-LABEL: @writes(
// CHECK: store.typed(<4 x i32> splat (i32 1065353216), <4 x i32> <i32 1, i32 2, i32 0, i32 0>, i32 1)
// CHECK: store.typed(<4 x i32> <i32 5, i32 6, i32 7, i32 8>, <4 x i32> <i32 1, i32 2, i32 3, i32 0>, i32 2)
// CHECK: store.typed(<4 x i32> splat (i32 -1), <4 x i32> <i32 4, i32 0, i32 9, i32 0>, i32 3)
// ASM-LABEL: writes:
// ASM: STORE_TYPED RAT(1)
// ASM: STORE_TYPED RAT(2)
// ASM: STORE_TYPED RAT(3)
kernel void writes(write_only image2d_t a, read_only image2d_t between, write_only image3d_t b,
                   write_only image1d_array_t c) {
  write_imagef(a, (int2)(1, 2), (float4)(1));
  write_imageui(b, (int4)(1, 2, 3, 4), (uint4)(5, 6, 7, 8));
  write_imagei(c, (int2)(4, 9), (int4)(-1));
}

// CHECK-LABEL: @queries(
// CHECK: extractvalue [3 x i32] %__size_a, 0
// CHECK: extractvalue [3 x i32] %__size_a, 1
// CHECK: extractvalue [3 x i32] %__size_a, 2
// CHECK: extractvalue [3 x i32] %__size_b, 2
// CHECK: extractvalue [2 x i32] %__format_b, 1
// CHECK: extractvalue [2 x i32] %__format_b, 0
// CHECK: extractvalue [3 x i32] %__size_b, 0
// CHECK: extractvalue [3 x i32] %__size_b, 1
// ASM-LABEL: queries:
// ASM: KC0[2].Z
kernel void queries(read_only image3d_t a, write_only image2d_array_t b, volatile global int *out) {
  *out = get_image_width(a);
  *out = get_image_height(a);
  *out = get_image_depth(a);
  *out = get_image_array_size(b);
  *out = get_image_channel_order(b);
  *out = get_image_channel_data_type(b);
  *out = get_image_dim(b).x - get_image_dim(b).y;
}

inline int my_get_image_width(read_only image2d_t image) { return 41; }
__attribute__((overloadable)) int get_image_widths(read_only image2d_t image) { return 1; }

// CHECK-LABEL: @lookalikes(
// CHECK-NEXT: store i32 42,
// ASM-LABEL: lookalikes:
// ASM: 42(
kernel void lookalikes(read_only image2d_t a, global int *out) {
  *out = my_get_image_width(a) + get_image_widths(a);
}

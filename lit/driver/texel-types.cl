// Every target's reflection says which kinds of number a kernel takes from each image.
// DEFINE: %{check} = -disable-output --reflect=- %s | tr -d ' \n' | sed 's/"name"/\n/g' | FileCheck %s
// RUN: ocl-opt --target=r600 %{check}
// RUN: ocl-opt --target=nvcl %{check}
// RUN: ocl-opt --target=cuda %{check}
// RUN: ocl-opt --target=spirv %{check}
// RUN: ocl-opt --target=vulkan %{check}
// RUN: ocl-opt --target=vulkan -O0 %{check}

// CHECK: :"a",{{.*}}"texel_types":["float"]
// CHECK-NEXT: :"b",{{.*}}"texel_types":["float"]
// CHECK-NEXT: :"counts",{{.*}}"texel_types":["uint"]
// CHECK-NEXT: :"measured",
// CHECK-NOT: texel_types
// CHECK-NEXT: :"dst",{{.*}}"texel_types":["int"]

float4 fetch(read_only image2d_t from) { return read_imagef(from, (int2)0); }

kernel void k(read_only image2d_t a, read_only image2d_t b, read_only image2d_t counts,
              read_only image2d_t measured, write_only image2d_t dst, int which) {
  int4 sum = convert_int4(fetch(which ? a : b)) + as_int4(read_imageui(counts, (int2)0));
  write_imagei(dst, (int2)0, sum + get_image_width(measured));
}

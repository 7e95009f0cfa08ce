// REQUIRES: pocl
// RUN: ocl-opt --target=spirv %s --emit=obj -o %t.spv
// RUN: %compare %s %t.spv | FileCheck %s

#define AT (int2)(get_global_id(0), get_global_id(1))
#define INDEX (get_global_id(0) + 16 * get_global_id(1))
// From well before the image to well after it, normalised or not.
#define WHERE ((convert_float2(AT) - 3.1f) * (get_global_id(1) % 2 ? 0.23f : 1.7f))

// CHECK: formats: shown 0x10de 0x10b5 0x10da 0x10 0x8 0x4 0x0 0x3
kernel void formats(read_only image2d_t floats, write_only image2d_t unsigned_bytes,
                    read_only image3d_t volume, read_only image2d_array_t layers, global int *shown) {
  shown[0] = get_image_channel_data_type(floats);
  shown[1] = get_image_channel_order(floats);
  shown[2] = get_image_channel_data_type(unsigned_bytes);
  vstore4(get_image_dim(volume), 0, shown + 3);
  shown[7] = get_image_array_size(layers);
}

// CHECK: sampler_argument: equal in 12 launches
kernel void sampler_argument(read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {
  write_imagef(to, AT, read_imagef(from, sampler, WHERE));
}

#define READ(bits) { const sampler_t s = bits; o[128 * n++ + INDEX] = read_imagef(from, s, WHERE).y; }
#define FILTERS(bits) READ(bits | CLK_FILTER_NEAREST) READ(bits | CLK_FILTER_LINEAR)

// CHECK: twelve_literals: equal
kernel void twelve_literals(read_only image2d_t from, global float *o) {
  int n = 0;
  FILTERS(CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE)
  FILTERS(CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP)
  FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE)
  FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP)
  FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT)
  FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT)
}

// CHECK: shapes: equal in 12 launches
kernel void shapes(read_only image1d_t line, read_only image1d_array_t lines,
                   read_only image3d_t volume, sampler_t sampler, global float4 *o) {
  o[INDEX] = read_imagef(line, sampler, WHERE.x) + read_imagef(lines, sampler, WHERE) +
             read_imagef(volume, sampler, WHERE.xyxy);
}

// CHECK: integers: equal
kernel void integers(read_only image2d_t signed_from, write_only image2d_t signed_to,
                     read_only image2d_t unsigned_from, write_only image2d_t unsigned_to) {
  write_imagei(signed_to, AT, read_imagei(signed_from, AT) + 50);
  write_imageui(unsigned_to, AT, read_imageui(unsigned_from, AT) + 50);
}

float4 fetch(read_only image2d_t image, sampler_t sampler) { return read_imagef(image, sampler, WHERE); }

// CHECK: chosen: equal in 12 launches
kernel void chosen(read_only image2d_t a, read_only image2d_t b, sampler_t given, global float4 *o) {
  const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  o[INDEX] = fetch(INDEX % 3 ? a : b, INDEX % 5 ? given : edge);
}

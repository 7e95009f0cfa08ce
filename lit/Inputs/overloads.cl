// One kernel for each image type and texel type, calling every overload of the built-ins.
// With -DREAD_WRITE there are as many again for read_write images.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

constant sampler_t literal = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

#define SAMPLED(read, n)                                                                           \
  read(src, s, *(global int##n *)at) + read(src, s, *(global float##n *)at) +                      \
      read(src, literal, *(global int##n *)at) + read(src, literal, *(global float##n *)at)
#define UNSAMPLED(read, n) 0

#define ANY(image) get_image_width(image) + get_image_channel_order(image) + get_image_channel_data_type(image)
#define ROWS(image) ANY(image) + get_image_height(image) + get_image_dim(image).y
#define VOLUME(image) ROWS(image) + get_image_depth(image)
#define LINES(image) ANY(image) + get_image_array_size(image)
#define PLANES(image) ROWS(image) + get_image_array_size(image)

#ifdef READ_WRITE
#define BOTH_WAYS(type, n, queries, t)                                                             \
  kernel void both_##type##_##t(read_write type##_t image, global int##n *at, global int *out) {   \
    write_image##t(image, at[0], read_image##t(image, at[1]));                                     \
    *out = queries(image);                                                                         \
  }
#else
#define BOTH_WAYS(type, n, queries, t)
#endif

#define KERNELS(type, n, reads, queries, t, texel)                                                 \
  kernel void type##_##t(read_only type##_t src, sampler_t s, write_only type##_t dst,             \
                         global int##n *at, global int *out) {                                     \
    write_image##t(dst, at[0], read_image##t(src, at[1]) + (texel)(reads(read_image##t, n)));      \
    *out = queries(src) + queries(dst);                                                            \
  }                                                                                                \
  BOTH_WAYS(type, n, queries, t)

#define COLOUR(type, n, reads, queries)                                                            \
  KERNELS(type, n, reads, queries, f, float4) KERNELS(type, n, reads, queries, h, half4)           \
  KERNELS(type, n, reads, queries, i, int4) KERNELS(type, n, reads, queries, ui, uint4)

COLOUR(image1d, , SAMPLED, ANY)
COLOUR(image1d_buffer, , UNSAMPLED, ANY)
COLOUR(image1d_array, 2, SAMPLED, LINES)
COLOUR(image2d, 2, SAMPLED, ROWS)
COLOUR(image2d_array, 4, SAMPLED, PLANES)
COLOUR(image3d, 4, SAMPLED, VOLUME)
KERNELS(image2d_depth, 2, SAMPLED, ROWS, f, float)
KERNELS(image2d_array_depth, 4, SAMPLED, PLANES, f, float)

// Run-time samplers on 3D images, where Vulkan has no unnormalised coordinates. So the kernel must
// be told each sampler's settings, beside whatever else it asks of the host.

#define KERNEL(name, ...)                                                                          \
  kernel void name(global float4 *out, global float4 *at, read_only image3d_t volume,              \
                   sampler_t first, sampler_t second, ##__VA_ARGS__)
#define ID get_global_id(0)
#define AT(n) at[2 * ID + n]
#define OUT(n) out[2 * ID + n]

KERNEL(two_samplers) {
  OUT(0) = read_imagef(volume, first, AT(0));
  OUT(1) = read_imagef(volume, second, AT(1));
}

KERNEL(one_getter) {
  OUT(0) = read_imagef(volume, first, AT(0));
  OUT(1) = get_image_channel_data_type(volume);
}

KERNEL(two_getters) {
  OUT(0) = (float4)(get_image_channel_data_type(volume), get_image_channel_order(volume), 0, 0);
  OUT(1) = read_imagef(volume, second, AT(1));
}

KERNEL(shared_with_2d, read_only image2d_t plane) {
  OUT(0) = read_imagef(volume, first, AT(0));
  OUT(1) = read_imagef(plane, first, AT(0).yx);
}

KERNEL(shared_with_array, read_only image2d_array_t layers) {
  OUT(0) = read_imagef(volume, first, AT(0));
  OUT(1) = read_imagef(layers, first, (float4)(AT(0).yx, ID % 3, 0));
}

KERNEL(float_and_unsigned, read_only image3d_t counts) {
  OUT(0) = read_imagef(volume, first, AT(0));
  OUT(1) = convert_float4(read_imageui(counts, second, AT(1)));
}

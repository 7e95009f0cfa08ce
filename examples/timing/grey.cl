// Luma: one read and one write, so any overhead shows. grey.cu is the same in CUDA C.

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void grey(read_only image2d_t src, write_only image2d_t dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;

  float4 texel = read_imagef(src, nearest, (int2)(x, y));
  float luma = 0.2126f * texel.x + 0.7152f * texel.y + 0.0722f * texel.z;
  write_imagef(dst, (int2)(x, y), (float4)(luma, luma, luma, texel.w));
}

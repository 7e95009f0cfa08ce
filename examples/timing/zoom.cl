// Doubles the top left quarter with linear filtering. zoom.cu is the same in CUDA C.
// The weights are quarters, which the 8 bits of a texture unit hold exactly.

constant sampler_t linear =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void zoom(read_only image2d_t src, write_only image2d_t dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;

  float2 at = (float2)(0.5f * x + 0.25f, 0.5f * y + 0.25f);
  write_imagef(dst, (int2)(x, y), read_imagef(src, linear, at));
}

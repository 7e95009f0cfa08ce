// An unsharp mask: adds back the difference between each pixel and the mean of its neighbours.

constant sampler_t clamped =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float4 pixel(read_only image2d_t image, int2 at, int dx, int dy) {
  return read_imagef(image, clamped, at + (int2)(dx, dy));
}

kernel void sharpen(read_only image2d_t src, write_only image2d_t dst, float amount) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  if (any(at >= get_image_dim(dst)))
    return;

  float4 centre = pixel(src, at, 0, 0);
  float4 around = 0.25f * (pixel(src, at, -1, 0) + pixel(src, at, 1, 0) +
                           pixel(src, at, 0, -1) + pixel(src, at, 0, 1));
  float3 sharp = centre.xyz + amount * (centre.xyz - around.xyz);
  write_imagef(dst, at, (float4)(clamp(sharp, 0.0f, 1.0f), centre.w));
}

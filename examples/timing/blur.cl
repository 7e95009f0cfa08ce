// A 5x5 binomial blur: many reads at integer coordinates. blur.cu is the same in CUDA C.

constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

float weight(int distance) { return distance == 0 ? 6 : distance * distance == 1 ? 4 : 1; }

kernel void blur(read_only image2d_t src, write_only image2d_t dst, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;

  float4 sum = 0;
#pragma unroll
  for (int dy = -2; dy <= 2; dy++)
#pragma unroll
    for (int dx = -2; dx <= 2; dx++)
      sum += weight(dx) * weight(dy) / 256 * read_imagef(src, nearest, (int2)(x + dx, y + dy));
  write_imagef(dst, (int2)(x, y), sum);
}

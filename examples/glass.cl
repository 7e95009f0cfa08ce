// Stained glass: cuts the picture into panes about `size` pixels wide, with lead between them.

constant sampler_t smooth =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Two numbers between 0 and 1 that depend only on `cell`.
float2 random(int2 cell) {
  uint2 bits = (cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca6bu) * (uint2)(0xc2b2ae35u, 0x27d4eb2fu);
  return convert_float2((bits ^ bits >> 15) * 0x2c1b3c6du >> 8) * 0x1p-24f;
}

kernel void glass(read_only image2d_t src, write_only image2d_t dst, float size) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 p = convert_float2(at) / size;

  // Each cell of a grid has one seed, and a pane is all that is nearest to it.
  float2 seeds[9], own = 0.0f;
  for (int i = 0; i < 9; ++i) {
    int2 cell = convert_int2(p) + (int2)(i % 3, i / 3) - 1;
    seeds[i] = convert_float2(cell) + 0.1f + 0.8f * random(cell);
    if (i == 0 || distance(p, seeds[i]) < distance(p, own))
      own = seeds[i];
  }
  float to_edge = size;
  for (int i = 0; i < 9; ++i)
    if (any(seeds[i] != own))
      to_edge = fmin(to_edge, size * dot(0.5f * (seeds[i] + own) - p, normalize(seeds[i] - own)));

  float3 pane = read_imagef(src, smooth, size * own).xyz;
  pane *= 0.95f + 0.25f * random(convert_int2(64.0f * own)).x;
  write_imagef(dst, at, (float4)(mix((float3)0.07f, pane, smoothstep(0.2f, 1.2f, to_edge)), 1.0f));
}

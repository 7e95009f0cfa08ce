// Paints a sunset over a lake, so that the filters have a picture to work on.

float hash(int n) {
  uint bits = (uint)n * 0x9e3779b1u;
  return ((bits ^ bits >> 15) * 0x85ebca6bu >> 8) * 0x1p-24f;
}

// A ragged line between 0 and 1: each octave has twice the detail and half the height.
float ridge(float x) {
  float sum = 0.0f;
  for (float height = 0.5f; height > 0.01f; height *= 0.5f, x = 2.0f * x + 7.3f) {
    int left = floor(x);
    sum += height * mix(hash(left), hash(left + 1), x - left);
  }
  return sum;
}

// The colour at `p`, whose y is 0 on the shore.
float3 land(float2 p) {
  float3 colour = mix((float3)(1.0f, 0.72f, 0.25f), (float3)(0.9f, 0.25f, 0.35f), smoothstep(0.1f, 0.42f, p.y));
  colour = mix(colour, (float3)(0.2f, 0.15f, 0.55f), smoothstep(0.32f, 0.72f, p.y));
  float to_sun = distance(p, (float2)(0.95f, 0.31f));
  colour += 0.45f * exp(-7.0f * to_sun);
  colour = mix((float3)(1.0f, 0.98f, 0.8f), colour, smoothstep(0.105f, 0.11f, to_sun));
  for (int range = 0; range < 3; ++range) {
    float top = (0.42f - 0.12f * range) * ridge((2.5f + range) * p.x + 11.0f * range + 3.0f);
    float3 rock = mix((float3)(0.55f, 0.25f, 0.55f), (float3)(0.05f, 0.14f, 0.28f), 0.5f * range);
    colour = mix(rock + 0.35f * (top - p.y), colour, smoothstep(-0.002f, 0.002f, p.y - top));
  }
  return colour;
}

kernel void sunset(write_only image2d_t dst) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float2 p = convert_float2(at) / get_image_height(dst);
  p.y = 0.66f - p.y;
  float3 tint = 1.0f;
  if (p.y < 0.0f) {
    float ripple = p.y * sin(24.0f / (0.2f - p.y));
    p = (float2)(p.x + 0.06f * ripple, -1.3f * p.y);
    tint = (float3)(0.85f, 0.78f, 0.85f);
  }
  write_imagef(dst, at, (float4)(tint * land(p), 1.0f));
}

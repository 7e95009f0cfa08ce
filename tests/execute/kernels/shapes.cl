// Routes from a parameter to a built-in. All these kernels take the same arguments.

// PoCL does not see an image behind a typedef.
#ifdef REFERENCE
#define picture read_only image2d_t
#else
typedef read_only image2d_t picture;
#endif

#define KEEP __attribute__((noinline))
#define KERNEL(name)                                                                               \
  kernel void name(picture a, int choice, sampler_t s, picture b, write_only image2d_t x,          \
                   sampler_t t, write_only image2d_t y)
#define HERE (int2)(get_global_id(0), get_global_id(1))
#define NEAR (convert_float2(HERE) * 1.5f - 1.25f)

constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

KEEP float4 sizes(picture image) {
  return (float4)(get_image_width(image), get_image_height(image), get_image_channel_order(image), 1);
}
KEEP float4 fetch(picture image, sampler_t sampler) { return read_imagef(image, sampler, NEAR); }
KEEP float4 deep(picture image, sampler_t sampler) { return fetch(image, sampler) + sizes(image); }
KEEP void put(write_only image2d_t image, float4 texel) { write_imagef(image, HERE, texel); }

KERNEL(helpers) {
  put(x, deep(a, s));
  put(y, deep(b, edge) - deep(b, t));
}

KERNEL(calls_kernel) { helpers(b, choice, t, a, y, s, x); }

// PoCL's clang has no ?: on handles, so the reference chooses between whole calls.
#ifdef REFERENCE
#define FIRST(f, c, p, q, other) ((c) ? f(p, other) : f(q, other))
#define SECOND(f, other, c, p, q) ((c) ? f(other, p) : f(other, q))
#define BOTH(f, c, p, q, d, u, v) ((c) ? SECOND(f, p, d, u, v) : SECOND(f, q, d, u, v))
#else
#define FIRST(f, c, p, q, other) f((c) ? p : q, other)
#define SECOND(f, other, c, p, q) f(other, (c) ? p : q)
#define BOTH(f, c, p, q, d, u, v) f((c) ? p : q, (d) ? u : v)
#endif

KERNEL(chooses_images) {
  bool odd = (get_global_id(0) + choice) & 1;
  FIRST(put, odd, x, y, FIRST(deep, odd, a, b, s));
  FIRST(put, odd, y, x, FIRST(deep, choice, b, a, edge));
}

KERNEL(chooses_samplers) {
  const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;
  const sampler_t wrap = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;
  put(x, SECOND(fetch, a, choice, border, wrap));
  put(y, BOTH(fetch, choice > 1, a, b, get_global_id(1) & 1, t, edge));
}

KERNEL(chooses_in_a_loop) {
  float4 sum = 0;
  for (int i = 0; i < choice + 3; ++i)
    sum = 2 * sum + BOTH(deep, i & 1, a, b, i & 2, s, t);
  put(x, sum);
  put(y, BOTH(fetch, choice, a, b, choice, s, t));
}

float4 my_read_imagef(picture image, int2 at) { return read_imagef(image, edge, at.yx); }

KERNEL(lookalike) {
  put(x, my_read_imagef(a, HERE));
  put(y, get_work_dim() + get_num_groups(0) * 10 + get_global_size(1) * 100 + get_global_offset(0));
}

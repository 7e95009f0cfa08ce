// The source of what the two releases stored beside it. Never regenerate their folders.
constant int weights[] = {1, 2, 3, 4};
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void k(read_only image2d_t whole, read_only image2d_t real, sampler_t how,
              write_only image2d_t dst, global int *out, local int *scratch, int count) {
  int x = get_global_id(0), sum = 0;
  for (int i = 0; i < count; i++)
    sum += weights[i % 4] * read_imagei(whole, how, (int2)(x + i, 0)).x;
  scratch[get_local_id(0)] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[x] = scratch[get_local_id(0) ^ 1];
  write_imagef(dst, (int2)(x, 0), 2 * read_imagef(real, edge, (int2)(x + 1, 0)));
}

// The old-*.bc files were made from this by clang 14, whose pointers have types:
//   clang-14 -target TRIPLE -O1 -c -emit-llvm -cl-kernel-arg-info old.cl -o old-TRIPLE.bc
constant sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
kernel void copy(read_only image2d_t in, sampler_t how, write_only image2d_t out, global int *width) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(out, at, read_imagef(in, edge, at) + read_imagef(in, how, at));
  *width = get_image_width(in);
}

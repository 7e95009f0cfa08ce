// Handles that are chosen for a helper that ignores them do no harm, even at -O0.

// DEFINE: %{lower} = ocl-opt -O0 -S %s --target
// DEFINE: %{check} = FileCheck %s --implicit-check-not=__translate_sampler
// RUN: %{lower} r600 | %{check}
// RUN: %{lower} nvcl | %{check}
// RUN: %{lower} cuda | %{check}
// RUN: %{lower} spirv | %{check}
// RUN: %{lower} vulkan | %{check}
// CHECK: define {{.*}} @k(

int width(read_only image2d_t image, sampler_t idle) { return get_image_width(image); }
int twice(read_only image2d_t unused, sampler_t idle, int x) { return 2 * x; }

kernel void k(read_only image2d_t a, read_only image2d_t b, sampler_t given, int c, global int *out) {
  const sampler_t edge = CLK_ADDRESS_CLAMP_TO_EDGE;
  *out = width(a, c ? edge : given) + twice(c ? a : b, c ? given : edge, c);
}

// `nvptx-verify` would refuse the merged access, so the passes are named one by one.
// DEFINE: %{lower} = ocl-opt -mtriple=nvptx64-nvidia-nvcl %s -S -o %t.ll \
// DEFINE:   -passes=ocl-internalize,ocl-inline-wrappers,ocl-resolve-handles,nvcl-lower-images,nvptx-optimize

// RUN: %{lower} && %llc-ptx %t.ll -o - | FileCheck %s
// CHECK-COUNT-2: tex.2d

// RUN: %{lower} --disable-quirk=nvcl-merged-handles
// RUN: not --crash %llc-ptx %t.ll -o /dev/null

kernel void k(image2d_t a, image2d_t b, sampler_t how, int c, float2 at, global float4 *out) {
  *out = c ? read_imagef(a, how, at) : read_imagef(b, how, at);
}

// One run reports every kernel, whichever pass finds its fault, and leaves the output alone.
// RUN: echo old > %t.bc
// RUN: rm -f %t.json
// RUN: %refused ocl-opt --target=r600 -cl-std=CL2.0 %s -o %t.bc --reflect=%t.json 2> %t.err
// RUN: FileCheck %s --implicit-check-not=error: < %t.err
// RUN: echo old | diff - %t.bc
// RUN: not test -e %t.json
//
// Kernels right at the limits compile.
// RUN: ocl-opt --target=r600 -cl-std=CL2.0 %s --kernel=full -S | FileCheck %s --check-prefix=FULL

#define FOUR(type, p) type p##0, type p##1, type p##2, type p##3
#define SIXTEEN(type, p) FOUR(type, p##0), FOUR(type, p##1), FOUR(type, p##2), FOUR(type, p##3)
#define OUT write_only image2d_t
#define ELEVEN FOUR(OUT, w0), FOUR(OUT, w1), OUT w2, OUT w3, OUT w4

// FULL: @llvm.r600.tex({{.*}}, i32 17, i32 15,
// FULL: store.typed({{.*}}, i32 11)
kernel void full(SIXTEEN(image2d_t, r), SIXTEEN(sampler_t, s), ELEVEN) {
  write_imagef(w4, (int2)(0), read_imagef(r33, s33, (int2)(0)));
}

// CHECK: error: kernel 'recursive': 'descend' is recursive, but must be inlined because an image or a sampler passes through it
// CHECK: limits.cl:[[@LINE+2]]:50
// CHECK: help: OpenCL C forbids recursion
int descend(image2d_t image, int n) { return n ? descend(image, n - 1) : get_image_width(image); }
kernel void recursive(image2d_t image, global int *out) { *out = descend(image, *out); }

// CHECK: error: kernel 'both_ways', argument 'canvas': R600 has no read_write images
// CHECK-NEXT: limits.cl:[[@LINE+6]]:44
// CHECK-NEXT: |
// CHECK-NEXT: | read_write image2d_t canvas) {}
// CHECK-NEXT: | ^^^^^^{{$}}
// CHECK: help: pass one read_only image and one write_only image
kernel void both_ways(int first,
                      read_write image2d_t canvas) {}

// CHECK: error: kernel 'crowded', argument 'extra': the kernel has 17 read_only images, but R600 has room for 16
// CHECK: error: kernel 'crowded', argument 'more': the kernel has 12 write_only images, but R600 has room for 11
// CHECK: error: kernel 'crowded': the kernel has 17 samplers, but R600 has room for 16
kernel void crowded(SIXTEEN(image2d_t, r), image2d_t extra, SIXTEEN(sampler_t, s), ELEVEN, OUT more) {
  write_imagef(more, (int2)(0), read_imagef(extra, (int2)(0)));
}

// CHECK: error: kernel 'mixed': R600 cannot read through a pointer that may be a constant argument or a program-scope table
constant int table[] = {3, 1, 4, 1, 5};
kernel void mixed(constant int *given, global int *out) { *out = (out[1] ? given : table)[out[2]]; }

// CHECK: error: kernel 'calls': unresolved function 'elsewhere'
// CHECK: error: kernel 'calls': this target has no printf
// CHECK: error: kernel 'calls': R600 has no global compare-and-swap
// CHECK: ^^^^^^^^^^^^^^{{$}}
int elsewhere(int);
kernel void calls(global int *out) {
  printf("%d", elsewhere(1));
  out[1] = atomic_cmpxchg(out, 1, 2);
}

// CHECK: error: kernel 'big_array': the kernel needs 800 bytes of private memory, but R600 has room for 496
kernel void big_array(global int *out) {
  int counts[200];
  counts[out[0]] = 1;
  *out = counts[out[1]];
}

// CHECK: error: kernel 'big_tile': the kernel needs 40000 bytes of local memory, but R600 has room for 32768
kernel void big_tile(global int *out) {
  local int tile[10000];
  tile[out[0]] = 1;
  *out = tile[out[1]];
}

// CHECK: error: kernel 'endless': LLVM's R600 back end cannot compile this kernel
// CHECK: note: Extra register needed to handle CFG
kernel void endless(volatile global int *out) {
  while (1)
    ++*out;
}

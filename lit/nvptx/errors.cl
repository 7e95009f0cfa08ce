// RUN: %refused ocl-opt --target=nvcl %s -o %t.bc 2>&1 | FileCheck %s --implicit-check-not=error:
// RUN: ocl-opt --target=cuda %s --kernel=crowded --emit=asm -o %t.ptx && %ptxas %t.ptx
// RUN: %refused ocl-opt --target=cuda -DFORMAT -w %s --kernel=prints -o %t.bc 2>&1 | FileCheck %s --check-prefix=FORMAT
// A bad printf neither hides the faults of other kernels, nor is hidden by them.
// RUN: %refused ocl-opt --target=nvcl -DFORMAT -w %s -o %t.bc 2> %t.errors
// RUN: FileCheck %s < %t.errors && FileCheck %s --check-prefix=FORMAT --implicit-check-not="'printf'" < %t.errors
// RUN: %misused ocl-opt --target=cuda %s --kernel=crowded --emit=obj -o %t.o

#define FOUR(type, p) type p##0, type p##1, type p##2, type p##3
#define SIXTEEN(type, p) FOUR(type, p##0), FOUR(type, p##1), FOUR(type, p##2), FOUR(type, p##3)

// CHECK: error: kernel 'crowded': the kernel needs 17 writable images, but nvcl has room for 16
// CHECK: error: kernel 'crowded': the kernel needs 33 samplers, but nvcl has room for 32
kernel void crowded(SIXTEEN(write_only image2d_t, w), write_only image2d_t dst,
                    SIXTEEN(sampler_t, s), SIXTEEN(sampler_t, t), read_only image2d_t src) {
  write_imagef(dst, (int2)(0), read_imagef(src, (int2)(0)));
}

// CHECK: error: kernel 'escapes': 'image' is used other than by an image built-in
void elsewhere(read_only image2d_t);
kernel void escapes(read_only image2d_t image) { elsewhere(image); }

// CHECK: error: kernel 'big_struct': the kernel needs 8000 bytes of parameters, but PTX has room for 4096
typedef struct { int words[2000]; } Big;
kernel void big_struct(Big big) {}

// CHECK: error: kernel 'unresolved': unresolved function 'missing'
int missing(void);
kernel void unresolved(global int *out) { *out = missing(); }

// CHECK: error: kernel 'größe': PTX cannot spell this name
kernel void größe(void) {}

// CHECK: error: kernel 'big_tile': the kernel needs 80000 bytes of local variables, but PTX has room for 49152
kernel void big_tile(global int *out) {
  local int tile[20000];
  tile[out[0]] = 1;
  *out = tile[out[1]];
}

#ifdef FORMAT
// FORMAT: error: printf in 'prints': conversion 2 has no argument of its width
// FORMAT: errors.cl:[[@LINE+1]]
kernel void prints(void) { printf("%d %v4d", 1, 2); }
#endif

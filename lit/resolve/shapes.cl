// Every route from a parameter to a built-in, from clang's output at -O0 and -O2 and with each
// spelling of handles.
// DEFINE: %{check} = ocl-opt -passes='ocl-resolve-handles,function(instsimplify)' -S | FileCheck %s --implicit-check-not='call {{.*}}@through'
// DEFINE: %{clang} = clang -cl-std=CL1.2 -cl-kernel-arg-info -fno-discard-value-names -c -emit-llvm %s -o -
// RUN: %{clang} -target r600 -O0 | %{check}
// RUN: %{clang} -target r600 -O2 | %{check}
// RUN: %{clang} -target nvptx64-nvidia-nvcl -O0 -g | %{check}
// RUN: %{clang} -target spir64 -O0 | %{check}
// RUN: %{clang} -target spirv64 -O2 | %{check}

typedef read_only image2d_t picture;
#define KEEP __attribute__((noinline))

KEEP int through1(picture image) { return get_image_width(image); }
KEEP int through2(picture image) { return through1(image); }
KEEP int unrelated(int x) { return x * x; }

// CHECK-LABEL: define {{.*}} @two_images(
// CHECK-DAG:     get_image_width{{.*}} %a)
// CHECK-DAG:     get_image_width{{.*}} %b)
// CHECK-DAG:     call {{.*}} @unrelated(
// CHECK:         ret void
kernel void two_images(picture a, picture b, global int *out) {
  *out = unrelated(through2(a) - through2(b));
}

// CHECK-LABEL: define {{.*}} @calls_kernel(
// CHECK-DAG:     get_image_width{{.*}} %x)
// CHECK-DAG:     get_image_width{{.*}} %y)
// CHECK:         ret void
kernel void calls_kernel(picture x, picture y, global int *out) { two_images(y, x, out); }

// CHECK-LABEL: define {{.*}} @choices(
// CHECK-DAG:     read_imagef{{.*}} %a, {{.*}} %s,
// CHECK-DAG:     read_imagef{{.*}} %a, {{.*}} %t,
// CHECK-DAG:     read_imagef{{.*}} %b, {{.*}} %s,
// CHECK-DAG:     read_imagef{{.*}} %b, {{.*}} %t,
// CHECK:         ret void
kernel void choices(picture a, picture b, sampler_t s, sampler_t t, int i, global float4 *out) {
  *out = read_imagef(i > 0 ? a : b, i & 4 ? s : t, (int2)(0));
}

// RUN: ocl-opt --target=spirv -cl-std=CL2.0 -S %s | FileCheck %s

// CHECK-LABEL: void @signs(
// CHECK: and i32
// CHECK: icmp slt i32
kernel void signs(global int2 *v, global int *o) { *o = all(*v); }

// Global atomics have the device's scope, and local ones the work-group's.
// CHECK-LABEL: void @atomics(
// CHECK: __spirv_AtomicIAdd{{.*}} %g, i32 1, i32 0, i32 1)
// CHECK: __spirv_AtomicUMax{{.*}} %l, i32 2, i32 0, i32 7)
// CHECK: __spirv_MemoryBarrier{{.*}}(i32 2, i32 520)
kernel void atomics(global int *g, local uint *l) {
  atomic_inc(g);
  atomic_max(l, 7u);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
}

// CHECK-LABEL: void @qualified(
// CHECK-SAME: ptr addrspace(1) noundef readonly align 4 %kept,
// CHECK-SAME: ptr addrspace(1) noundef align 4 %cast_away,
// CHECK-SAME: ptr addrspace(1) noundef align 4 %only_read)
kernel void qualified(global const int *kept, global const int *cast_away, global int *only_read) {
  *(global int *)cast_away = *kept + *only_read;
}

// CHECK-LABEL: void @size(
// CHECK: insertelement <4 x i32> %{{.*}}, i32 0, i32 3
kernel void size(read_only image3d_t image, global int4 *o) { *o = get_image_dim(image); }

// CHECK-LABEL: void @print(
// CHECK: @_Z6printfPU3AS2Kcz(
kernel void print(int n) { printf("%d\n", n); }

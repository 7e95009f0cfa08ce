; Ids count every image type, whatever the order and number of the sub-nodes.
; RUN: ocl-opt -passes=r600-lower-image-args -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=llvm.OpenCL < %t.ll
; RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM

; CHECK:      store volatile i32 2,
; CHECK-NEXT: store volatile i32 1,
; CHECK-NEXT: store volatile i32 1,
; CHECK-NEXT: store volatile i32 2,
; ASM-COUNT-4: STORE_RAW
define void @k(ptr %line, ptr %layers, i32 %s0, ptr %w0, ptr %plane, ptr %w1, i32 %s1, ptr addrspace(1) %out) {
  %read = call i32 @llvm.OpenCL.image.get.resource.id.2d(ptr %plane)
  %written = call i32 @llvm.OpenCL.image.get.resource.id.2d(ptr %w1)
  %argument = call i32 @llvm.OpenCL.sampler.get.resource.id(i32 %s1)
  %literal = call i32 @llvm.OpenCL.sampler.get.resource.id(i32 18)
  store volatile i32 %read, ptr addrspace(1) %out
  store volatile i32 %written, ptr addrspace(1) %out
  store volatile i32 %argument, ptr addrspace(1) %out
  store volatile i32 %literal, ptr addrspace(1) %out
  ret void
}

declare i32 @llvm.OpenCL.image.get.resource.id.2d(ptr)
declare i32 @llvm.OpenCL.sampler.get.resource.id(i32)

; CHECK: !{!"reqd_work_group_size", i32 8, i32 4, i32 1}
!opencl.kernels = !{!0}
!0 = !{ptr @k, !1, !2, !3}
!1 = !{!"kernel_arg_base_type", !"image1d_t", !"image2d_array_t", !"sampler_t", !"image1d_buffer_t", !"image2d_t", !"image2d_t", !"sampler_t", !"int*"}
!2 = !{!"reqd_work_group_size", i32 8, i32 4, i32 1}
!3 = !{!"kernel_arg_access_qual", !"read_only", !"read_only", !"none", !"write_only", !"read_only", !"write_only", !"none", !"none"}

; Size and format follow each image, in the signature and in both kinds of metadata.
; RUN: ocl-opt -passes=r600-lower-image-args -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=llvm.OpenCL < %t.ll
; RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM
; RUN: ocl-opt -passes=r600-lower-image-args -S < %t.ll | tail -n +2 > %t.twice.ll
; RUN: tail -n +2 %t.ll | diff - %t.twice.ll

; CHECK:      @listed(ptr addrspace(1) %img, [3 x i32] %__size_img, [2 x i32] %__format_img, ptr addrspace(1) %out)
; CHECK-NEXT:   %height = extractvalue [3 x i32] %__size_img, 1
; ASM-LABEL: listed:
; ASM-DAG:     MOV {{.*}} KC0[2].W
; ASM-DAG:     LSHR {{.*}} KC0[3].W
define amdgpu_kernel void @listed(ptr addrspace(1) %img, ptr addrspace(1) %out) {
  %size = call [3 x i32] @llvm.OpenCL.image.get.size.2d(ptr addrspace(1) %img)
  %height = extractvalue [3 x i32] %size, 1
  store i32 %height, ptr addrspace(1) %out
  ret void
}

; CHECK:      @attached(ptr addrspace(1) %out, ptr addrspace(1) %vol, [3 x i32] %__size_vol, [2 x i32] %__format_vol)
; CHECK-SAME:   !kernel_arg_access_qual [[ACCESS:![0-9]+]] !kernel_arg_type [[TYPE:![0-9]+]] !kernel_arg_name [[NAME:![0-9]+]]
; CHECK-NEXT:   %order = extractvalue [2 x i32] %__format_vol, 1
; ASM-LABEL: attached:
; ASM:         MOV {{.*}} KC0[3].W
define amdgpu_kernel void @attached(ptr addrspace(1) %out, ptr addrspace(1) %vol)
    !kernel_arg_access_qual !{!"none", !"write_only"} !kernel_arg_type !{!"int*", !"image3d_t"}
    !kernel_arg_name !{!"out", !"vol"} {
  %format = call [2 x i32] @llvm.OpenCL.image.get.format.3d(ptr addrspace(1) %vol)
  %order = extractvalue [2 x i32] %format, 1
  store i32 %order, ptr addrspace(1) %out
  ret void
}

declare [3 x i32] @llvm.OpenCL.image.get.size.2d(ptr addrspace(1))
declare [2 x i32] @llvm.OpenCL.image.get.format.3d(ptr addrspace(1))

; The node of a deleted kernel goes, and a seventh operand keeps llc away from the other.
; CHECK:     !opencl.kernels = !{!0}
; CHECK:     !0 = !{ptr @listed, !1, !2, !3, !4, !5, !6}
; CHECK:     !1 = !{!"kernel_arg_addr_space", i32 1, i32 1, i32 1, i32 1}
; CHECK:     !2 = !{!"kernel_arg_access_qual", !"read_only", !"read_only", !"read_only", !"none"}
; CHECK:     !3 = !{!"kernel_arg_type", !"picture", !"__llvm_image_size", !"__llvm_image_format", !"int*"}
; CHECK:     !4 = !{!"kernel_arg_base_type", !"image2d_t", !"__llvm_image_size", !"__llvm_image_format", !"int*"}
; CHECK-DAG: [[ACCESS]] = !{!"none", !"write_only", !"write_only", !"write_only"}
; CHECK-DAG: [[TYPE]] = !{!"int*", !"image3d_t", !"__llvm_image_size", !"__llvm_image_format"}
; CHECK-DAG: [[NAME]] = !{!"out", !"vol", !"__size_vol", !"__format_vol"}
!opencl.kernels = !{!0, !9}
!0 = !{ptr @listed, !1, !2, !3, !4, !5}
!9 = !{null, !1, !2, !3, !4, !5}
!1 = !{!"kernel_arg_addr_space", i32 1, i32 1}
!2 = !{!"kernel_arg_access_qual", !"read_only", !"none"}
!3 = !{!"kernel_arg_type", !"picture", !"int*"}
!4 = !{!"kernel_arg_base_type", !"image2d_t", !"int*"}
!5 = !{!"kernel_arg_type_qual", !"", !""}

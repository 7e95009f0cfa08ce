; Getters are found in helpers and in called kernels, with the ids of each caller.
; RUN: ocl-opt -passes=r600-lower-image-args -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=llvm.OpenCL --implicit-check-not=@id_of < %t.ll
; RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM

define i32 @id_of(ptr %image) noinline {
  %id = call i32 @llvm.OpenCL.image.get.resource.id.2d(ptr %image)
  ret i32 %id
}

; CHECK-LABEL: @inner(
; CHECK-NEXT:    store i32 0,
; ASM-LABEL: inner:
; ASM:         0(0.0
define void @inner(ptr %a, ptr %b, ptr addrspace(1) %out) {
  %id = call i32 @id_of(ptr %a)
  store i32 %id, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @outer(
; CHECK-NEXT:    store i32 1,
; ASM-LABEL: outer:
; ASM:         1(1.4
define void @outer(ptr %a, ptr %b, ptr addrspace(1) %out) {
  call void @inner(ptr %b, ptr %a, ptr addrspace(1) %out)
  ret void
}

declare i32 @llvm.OpenCL.image.get.resource.id.2d(ptr)

!opencl.kernels = !{!0, !1}
!0 = !{ptr @inner, !2, !3}
!1 = !{ptr @outer, !2, !3}
!2 = !{!"kernel_arg_type", !"image2d_t", !"image2d_t", !"int*"}
!3 = !{!"kernel_arg_access_qual", !"read_only", !"read_only", !"none"}

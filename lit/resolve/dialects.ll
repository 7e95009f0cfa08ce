; Kernels without kernel_arg_* lists. Had an argument not been known as a handle, the access
; would have been refused.
; RUN: ocl-opt -passes=ocl-resolve-handles -S %s | FileCheck %s

%image = type target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)
%clspv = type target("spirv.Image", float, 2, 0, 0, 0, 1, 0, 0, 0)

; CHECK-LABEL: @typed(
; CHECK-NEXT:    [[A:%.+]] = call i32 @_Z15get_image_width{{.*}} %a)
; CHECK-NEXT:    [[B:%.+]] = call i32 @_Z15get_image_width{{.*}} %b)
; CHECK-NEXT:    select i1 %c, i32 [[A]], i32 [[B]]
define spir_kernel void @typed(%image %a, %image %b, i1 %c, ptr %out) {
  %image = select i1 %c, %image %a, %image %b
  %width = call i32 @_Z15get_image_width14ocl_image2d_ro(%image %image)
  store i32 %width, ptr %out
  ret void
}

; SPIR 1.2's mangling, and its samplers: integers and constant globals.
@edge = addrspace(2) constant i32 18
; CHECK-LABEL: @annotated(
; CHECK:         read_imagef{{.*}}(i64 %a, i32 18,
; CHECK:         read_imagef{{.*}}(i64 %a, i32 36,
define ptx_kernel void @annotated(i64 %a, i1 %c, ptr %out) {
  %edge = load i32, ptr addrspace(2) @edge
  %sampler = select i1 %c, i32 %edge, i32 36
  %texel = call <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f(i64 %a, i32 %sampler, <4 x float> zeroinitializer)
  store <4 x float> %texel, ptr %out
  ret void
}

; CHECK-LABEL: @resource(
; CHECK:         call i32 @_Z15get_image_depth{{.*}} %image)
define spir_kernel void @resource(ptr %out, ptr addrspace(1) %unused) {
  %image = call ptr addrspace(1) @_Z14clspv.resource.0(i32 0, i32 1, i32 6, i32 1, i32 0, i32 0, %clspv poison)
  %depth = call i32 @depth(ptr addrspace(1) %image)
  store i32 %depth, ptr %out
  ret void
}

define i32 @depth(ptr addrspace(1) %image) {
  %depth = call i32 @_Z15get_image_depth30ocl_image3d_ro_t.float.sampled(ptr addrspace(1) %image)
  ret i32 %depth
}

declare i32 @_Z15get_image_width14ocl_image2d_ro(%image)
declare i32 @_Z15get_image_depth30ocl_image3d_ro_t.float.sampled(ptr addrspace(1))
declare <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f(i64, i32, <4 x float>)
declare ptr addrspace(1) @_Z14clspv.resource.0(i32, i32, i32, i32, i32, i32, %clspv)

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"rdoimage", i32 0}

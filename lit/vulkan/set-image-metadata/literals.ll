; An unnormalized literal behind a select needs a normalized copy, with one binding for each value.
; RUN: ocl-opt -passes=set-image-metadata -S %s | FileCheck %s --implicit-check-not=push_constant

target triple = "spirv32-unknown-vulkan"

%volume = type target("spirv.Image", float, 2, 0, 0, 0, 1, 0, 0, 0)
%sampler = type target("spirv.Sampler")

; CHECK:      [[NEW:%.+]] = call {{.*}}sampler_var_literal(i32 1, i32 3, i32 19,
; CHECK:      call <4 x float> @floor(
; CHECK:      [[AT:%.+]] = fdiv
; CHECK-NEXT: read_imagef{{.*}} [[NEW]], <4 x float> [[AT]])
; CHECK:      [[OLD:%.+]] = call {{.*}}sampler_var_literal(i32 1, i32 2, i32 35,
; CHECK-NOT:  @floor
; CHECK:      [[AT:%.+]] = fdiv <4 x float> %at,
; CHECK-NEXT: read_imagef{{.*}} [[OLD]], <4 x float> [[AT]])
; CHECK:      read_imagef{{.*}} %normalized, <4 x float> %at)
define spir_kernel void @k(%volume %v, <4 x float> %at, i1 %c) {
  %nearest = call %sampler @_Z25clspv.sampler_var_literal(i32 1, i32 0, i32 18, %sampler zeroinitializer)
  %linear = call %sampler @_Z25clspv.sampler_var_literal(i32 1, i32 1, i32 34, %sampler zeroinitializer)
  %normalized = call %sampler @_Z25clspv.sampler_var_literal(i32 1, i32 2, i32 35, %sampler zeroinitializer)
  %s = select i1 %c, %sampler %nearest, %sampler %linear
  call <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(%volume %v, %sampler %s, <4 x float> %at)
  call <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(%volume %v, %sampler %normalized, <4 x float> %at)
  ret void
}

declare %sampler @_Z25clspv.sampler_var_literal(i32, i32, i32, %sampler)
declare <4 x float> @_Z11read_imagef14ocl_image3d_ro11ocl_samplerDv4_f(%volume, %sampler, <4 x float>)

; What is recognised by name, and what is declared when a name is taken.
; RUN: ocl-opt -passes=set-image-metadata -S %s | FileCheck %s

target triple = "spirv32-unknown-vulkan"

%floats = type target("spirv.Image", float, 2, 0, 0, 0, 1, 0, 0, 0)
%unsigned = type target("spirv.Image", i32, 2, 0, 0, 0, 1, 0, 0, 1)
%sampler = type target("spirv.Sampler")

; Each image type has its own size function. `floor` is the user's here.
; CHECK-LABEL: @texel_types(
; CHECK: call <4 x i32> @_Z13get_image_dim11ocl_image3d(target("spirv.Image", float, {{.*}} %f)
; CHECK: call <4 x float> @_Z5floorDv4_f(
; CHECK: call <4 x i32> @_Z13get_image_dim11ocl_image3d.1(target("spirv.Image", i32, {{.*}} %u)
; CHECK: call <4 x i32> @_Z13get_image_dim11ocl_image3d.1(target("spirv.Image", i32, {{.*}} %u)
define spir_kernel void @texel_types(%floats %f, %unsigned %u, %sampler %s, %sampler %t, <4 x float> %at) {
  call <4 x float> @_Z11read_imagef30ocl_image3d_ro_t.float.sampled11ocl_samplerDv4_f(%floats %f, %sampler %s, <4 x float> %at)
  call <4 x i32> @_Z12read_imageui29ocl_image3d_ro_t.uint.sampled11ocl_samplerDv4_f(%unsigned %u, %sampler %t, <4 x float> %at)
  call <4 x i32> @_Z12read_imageui29ocl_image3d_ro_t.uint.sampled11ocl_samplerDv4_f(%unsigned %u, %sampler %s, <4 x float> %at)
  ret void
}

define <4 x float> @floor(<4 x float> %x) {
  ret <4 x float> %x
}

; Integer coordinates go to the float overload, which is declared like the old one.
; CHECK-LABEL: @integers(
; CHECK-NEXT: sitofp <4 x i32> %at to <4 x float>
; CHECK:      [[NEW:%.+]] = select <4 x i1>
; CHECK:      [[NEW:%.+]] = select <4 x i1>
; CHECK-NEXT: %texel = call spir_func <4 x half> @_Z11read_imageh14ocl_image3d_ro11ocl_samplerDv4_f({{.*}}, <4 x float> [[NEW]])
; CHECK-NEXT: store <4 x half> %texel
define spir_kernel void @integers(%floats %f, %sampler %s, <4 x i32> %at, ptr addrspace(1) %out) {
  %texel = call spir_func <4 x half> @_Z11read_imageh14ocl_image3d_ro11ocl_samplerDv4_i(%floats %f, %sampler %s, <4 x i32> %at)
  store <4 x half> %texel, ptr addrspace(1) %out
  ret void
}

; Older clspv: the image is a pointer, and its names are mangled in other ways.
; CHECK-LABEL: @pointers(
; CHECK: order99opencl.{{.*}} !image_getter_push_constant_offset
; CHECK: data_type28ocl_{{.*}} !image_getter_push_constant_offset
define spir_kernel void @pointers(ptr addrspace(1) %unused) {
  %image = call ptr addrspace(1) @_Z14clspv.resource.0(i32 0, i32 0, i32 6, i32 0, i32 0, i32 0, %floats undef)
  call i32 @_Z23get_image_channel_order99opencl.image3d_ro_t.float.sampled(ptr addrspace(1) %image)
  call i32 @_Z27get_image_channel_data_type28ocl_image3d_ro.float.sampled(ptr addrspace(1) %image)
  ret void
}

; Look-alikes, indirect calls and inline assembly are left alone.
; CHECK-LABEL: @others(
; CHECK-NOT:  push_constant
; CHECK:      ret void
define spir_kernel void @others(%floats %f, ptr %pointer) {
  call i32 @my_get_image_channel_order(%floats %f)
  call i32 @_Z24get_image_channel_order214ocl_image3d_ro(%floats %f)
  call i32 @_Z23get_image_channel_orderi(i32 0)
  call i32 @_Z23get_image_channel_order14ocl_image3d_ro(%floats %f)
  call void %pointer()
  call void asm "", ""()
  ret void
}

define i32 @_Z23get_image_channel_order14ocl_image3d_ro(%floats %f) {
  ret i32 0
}

declare i32 @my_get_image_channel_order(%floats)
declare i32 @_Z24get_image_channel_order214ocl_image3d_ro(%floats)
declare i32 @_Z23get_image_channel_orderi(i32)
declare ptr addrspace(1) @_Z14clspv.resource.0(i32, i32, i32, i32, i32, i32, %floats)
declare i32 @_Z23get_image_channel_order99opencl.image3d_ro_t.float.sampled(ptr addrspace(1))
declare i32 @_Z27get_image_channel_data_type28ocl_image3d_ro.float.sampled(ptr addrspace(1))
declare <4 x float> @_Z11read_imagef30ocl_image3d_ro_t.float.sampled11ocl_samplerDv4_f(%floats, %sampler, <4 x float>)
declare <4 x i32> @_Z12read_imageui29ocl_image3d_ro_t.uint.sampled11ocl_samplerDv4_f(%unsigned, %sampler, <4 x float>)
declare spir_func <4 x half> @_Z11read_imageh14ocl_image3d_ro11ocl_samplerDv4_i(%floats, %sampler, <4 x i32>)

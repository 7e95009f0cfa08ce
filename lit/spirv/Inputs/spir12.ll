; spir12.cl in the dialect of SPIR 1.2.
target triple = "spir64-unknown-unknown"

%opencl.image2d_array_t = type opaque
%opencl.image2d_t = type opaque

@smooth = addrspace(2) constant i32 39
@copy = internal addrspace(3) global [4 x i32] undef

define spir_kernel void @old(%opencl.image2d_array_t addrspace(1)* %from, %opencl.image2d_t addrspace(1)* %to, i32 %given, i32 addrspace(1)* %shown) {
  %events = alloca ptr
  %x.long = call spir_func i64 @_Z13get_global_idj(i32 0)
  %y.long = call spir_func i64 @_Z13get_global_idj(i32 1)
  %x = trunc i64 %x.long to i32
  %y = trunc i64 %y.long to i32
  %at.x = insertelement <2 x i32> undef, i32 %x, i32 0
  %at = insertelement <2 x i32> %at.x, i32 %y, i32 1
  %x.float = sitofp i32 %x to float
  %u = fmul float %x.float, 0x3FBC28F5C0000000
  %where = insertelement <4 x float> <float 0.0, float 0x3FD3333340000000, float 1.0, float 0.0>, float %u, i32 0
  %literal = load i32, i32 addrspace(2)* @smooth
  %a = call spir_func <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f(%opencl.image2d_array_t addrspace(1)* %from, i32 %literal, <4 x float> %where)
  %b = call spir_func <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f(%opencl.image2d_array_t addrspace(1)* %from, i32 %given, <4 x float> %where)
  %sum = fadd <4 x float> %a, %b
  call spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)* %to, <2 x i32> %at, <4 x float> %sum)
  %source = getelementptr i32, ptr addrspace(1) %shown, i64 8
  %event = call spir_func ptr @_Z21async_work_group_copyPU3AS3iPKU3AS1im9ocl_event(ptr addrspace(3) @copy, ptr addrspace(1) %source, i64 4, ptr null)
  store ptr %event, ptr %events
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  %copied = load i32, ptr addrspace(3) getelementptr ([4 x i32], ptr addrspace(3) @copy, i64 0, i64 2)
  %second = getelementptr i32, ptr addrspace(1) %shown, i64 1
  store i32 %copied, ptr addrspace(1) %second
  %type = call spir_func i32 @_Z27get_image_channel_data_type11ocl_image2d(%opencl.image2d_t addrspace(1)* %to)
  store i32 %type, i32 addrspace(1)* %shown
  ret void
}

declare spir_func ptr @_Z21async_work_group_copyPU3AS3iPKU3AS1im9ocl_event(ptr addrspace(3), ptr addrspace(1), i64, ptr)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func <4 x float> @_Z11read_imagef16ocl_image2darray11ocl_samplerDv4_f(%opencl.image2d_array_t addrspace(1)*, i32, <4 x float>)
declare spir_func void @_Z12write_imagef11ocl_image2dDv2_iDv4_f(%opencl.image2d_t addrspace(1)*, <2 x i32>, <4 x float>)
declare spir_func i32 @_Z27get_image_channel_data_type11ocl_image2d(%opencl.image2d_t addrspace(1)*)

!opencl.kernels = !{!0}
!opencl.enable.FP_CONTRACT = !{}
!opencl.spir.version = !{!7}
!opencl.ocl.version = !{!7}
!0 = !{ptr @old, !1, !2, !3, !4, !5, !6}
!1 = !{!"kernel_arg_addr_space", i32 1, i32 1, i32 0, i32 1}
!2 = !{!"kernel_arg_access_qual", !"read_only", !"write_only", !"none", !"none"}
!3 = !{!"kernel_arg_type", !"image2d_array_t", !"image2d_t", !"sampler_t", !"int*"}
!4 = !{!"kernel_arg_type_qual", !"", !"", !"", !""}
!5 = !{!"kernel_arg_base_type", !"image2d_array_t", !"image2d_t", !"sampler_t", !"int*"}
!6 = !{!"work_group_size_hint", i32 64, i32 1, i32 1}
!7 = !{i32 1, i32 2}

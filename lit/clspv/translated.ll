; For clCreateProgramWithIL clvk gives us what the SPIR-V translator writes, whose events are pointers.
; RUN: %as-clvk -x ir %s -o %t.spv --reflect %t.json && %check-shader %t.spv | grep OpControlBarrier
; RUN: %if vulkan-device %{ ocl-run %t.spv --global 2 --local 2 x=4,5 --expect x=5,4 %}
target triple = "spir-unknown-unknown"

@tile = internal addrspace(3) global [2 x i32] undef, align 4

define spir_kernel void @k(ptr addrspace(1) %x) !kernel_arg_addr_space !0 !kernel_arg_access_qual !1 !kernel_arg_type !2 !kernel_arg_base_type !2 !kernel_arg_type_qual !3 {
  %events = alloca ptr
  %event = call spir_func ptr @_Z29async_work_group_strided_copyPU3AS3jPU3AS1Kjjj9ocl_event(ptr addrspace(3) @tile, ptr addrspace(1) %x, i32 2, i32 1, ptr null)
  store ptr %event, ptr %events
  call spir_func void @_Z17wait_group_eventsiP9ocl_event(i32 1, ptr %events)
  %id = call spir_func i32 @_Z12get_local_idj(i32 0)
  %likely = call i32 @llvm.expect.i32(i32 %id, i32 0)
  %other = xor i32 %likely, 1
  %from = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %value = load i32, ptr addrspace(3) %from
  %to = getelementptr i32, ptr addrspace(1) %x, i32 %id
  store i32 %value, ptr addrspace(1) %to
  ret void
}

declare spir_func ptr @_Z29async_work_group_strided_copyPU3AS3jPU3AS1Kjjj9ocl_event(ptr addrspace(3), ptr addrspace(1), i32, i32, ptr)
declare spir_func void @_Z17wait_group_eventsiP9ocl_event(i32, ptr)
declare spir_func i32 @_Z12get_local_idj(i32)

!0 = !{i32 1}
!1 = !{!"none"}
!2 = !{!"int*"}
!3 = !{!""}

; RUN: %refused ocl-opt -passes=r600-lower-image-args %s -o %t.bc 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: error: kernel 'short_list': kernel_arg_type has 1 entries for 2 arguments
define amdgpu_kernel void @short_list(ptr %a, ptr %b) !kernel_arg_type !{!"image2d_t"} {
  ret void
}

; CHECK: error: kernel 'null_entry': entry 0 of kernel_arg_type is of the wrong kind
define amdgpu_kernel void @null_entry(ptr %a) !kernel_arg_type !{null} {
  ret void
}

; CHECK: error: kernel 'not_a_handle', argument 'a': the metadata says image2d_t, but the IR type is float
define amdgpu_kernel void @not_a_handle(float %a) !kernel_arg_type !0 !kernel_arg_access_qual !1 {
  ret void
}

; CHECK: error: kernel 'no_access', argument 'a': this image2d_t has no access qualifier
define amdgpu_kernel void @no_access(ptr %a) !kernel_arg_type !0 {
  ret void
}

; CHECK: error: kernel 'disagree': kernel_arg_type differs between the function and !opencl.kernels
define amdgpu_kernel void @disagree(ptr %a) !kernel_arg_type !0 !kernel_arg_access_qual !1 {
  ret void
}

; CHECK: error: kernel 'undescribed', argument 'a': llvm.OpenCL.image.get.resource.id needs an image, but no metadata says that it is one
define amdgpu_kernel void @undescribed(ptr %a) {
  call i32 @llvm.OpenCL.image.get.resource.id(ptr %a)
  ret void
}

; CHECK: error: kernel 'from_memory': a handle of unknown origin is passed to llvm.OpenCL.image.get.resource.id
; CHECK: note: at `%id = call i32 @llvm.OpenCL.image.get.resource.id(ptr %image)`
define amdgpu_kernel void @from_memory(ptr addrspace(1) %table) {
  %image = load ptr, ptr addrspace(1) %table
  %id = call i32 @llvm.OpenCL.image.get.resource.id(ptr %image)
  store i32 %id, ptr addrspace(1) %table
  ret void
}

; CHECK: error: kernel 'wrong_result': llvm.OpenCL.image.get.size is called with the wrong types
define amdgpu_kernel void @wrong_result(ptr %a) !kernel_arg_type !0 !kernel_arg_access_qual !1 {
  call i32 @llvm.OpenCL.image.get.size(ptr %a)
  ret void
}

; CHECK: error: kernel 'half_lowered': its hidden size and format arguments do not match its images
define amdgpu_kernel void @half_lowered(ptr %a, [3 x i32] %size)
    !kernel_arg_type !{!"image2d_t", !"__llvm_image_size"} !kernel_arg_access_qual !{!"read_only", !"none"} {
  ret void
}

declare i32 @llvm.OpenCL.image.get.resource.id(ptr)
declare i32 @llvm.OpenCL.image.get.size(ptr)

!opencl.kernels = !{!2}
!0 = !{!"image2d_t"}
!1 = !{!"read_only"}
!2 = !{ptr @disagree, !{!"kernel_arg_type", !"image3d_t"}}

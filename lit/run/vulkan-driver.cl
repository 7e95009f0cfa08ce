// What ocl-run asks of a driver, where lavapipe would forgive a mistake.
// REQUIRES: vulkan-device
// RUN: rm -rf %t && mkdir %t && cp %S/Inputs/subset_driver.json %t
// RUN: clang -shared -fPIC -Wall -Werror -DLAVAPIPE='"%lavapipe"' %S/Inputs/subset_driver.c -o %t/driver.so
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t/k.spv --reflect=%t/k.json
// DEFINE: %{ocl-run} = env VK_DRIVER_FILES=%t/subset_driver.json ocl-run
// DEFINE: %{run} = %{ocl-run} %t/k.spv

// RUN: %{run} --kernel fill dst=%t/a.npy,size=2x2,format=RGBA/FLOAT 2>&1 | FileCheck %s --check-prefix=START
// START: enabled VK_KHR_portability_subset
// START: 32-bit floats round to even
// RUN: %refused %{run} --kernel fill dst=%t/b.png,size=2x2,format=BGRA/UNORM_INT8 2>&1 | FileCheck %s --check-prefix=BGRA
// BGRA: no writable image2d_t of CL_BGRA/CL_UNORM_INT8 for a shader that does not declare the format
kernel void fill(write_only image2d_t dst) {
  write_imagef(dst, (int2)(get_global_id(0), get_global_id(1)), 1);
}

// Version 0.1.0 read integer images through samplers.
// DEFINE: %{read} = %{ocl-run} %S/Inputs/released.spv whole=%t/a.npy,format=R/SIGNED_INT8 s=clamp t=clamp out=zeros:1 --global 1
// RUN: %{read} real=%t/a.npy --expect out=2 2>&1 | FileCheck %s --check-prefix=BORDERS
// BORDERS: border of integers
// BORDERS-NEXT: border of floats
// RUN: %refused %{read} real=%t/a.npy,format=A/FLOAT 2>&1 | FileCheck %s --check-prefix=SWIZZLE
// SWIZZLE: since it lacks imageViewFormatSwizzle

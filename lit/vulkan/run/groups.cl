// The groups have a partial sub-group, and more work-items than the scratch memory holds at once.
// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan -cl-denorms-are-zero -cl-std=CL3.0 --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: grep -o 'VK_SUBGROUP_FEATURE[A-Z_]*' %t.json | sort -u | count 4
// RUN: %run-vulkan %t.spv --kernel sub_groups line=0 count=0 --global 42 --local 21 --expect line=0
// RUN: %run-vulkan %t.spv --kernel work_groups line=0 count=0 --global 60,10 --local 30,10 --expect line=0
// RUN: %run-vulkan %t.spv --kernel divergence line=0 count=0 --global 42 --local 21 --expect line=0

// RUN: ocl-opt --target=cuda -cl-std=CL3.0 --emit=asm %s -o %t.ptx && %ptxas %t.ptx
// RUN: grep -q shfl.sync %t.ptx

// RUN: %refused ocl-opt --target=cuda -cl-std=CL3.0 -DSIZE=16 %s -o %t.bc 2>&1 | FileCheck %s --check-prefix=WARP
// WARP: kernel 'sub_groups': it requires sub-groups of 16, and a warp has 32
// RUN: ocl-opt --target=vulkan -cl-denorms-are-zero -cl-std=CL3.0 -DSIZE=1 --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: %refused %run-vulkan %t.spv --kernel sub_groups line=0 count=0 --global 8 2>&1 | FileCheck %s --check-prefix=SIZE
// SIZE: requires sub-groups of 1, and the device's have
// RUN: %refused ocl-opt --target=vulkan -cl-std=CL3.0 --spirv-version=1.0 %s -o %t.bc 2>&1 | FileCheck %s --check-prefix=OLD
// OLD: sub-groups need SPIR-V 1.3

#include "../../../tests/execute/kernels/groups.cl"

// REQUIRES: vulkan-device
// RUN: ocl-opt --target=vulkan -cl-denorms-are-zero --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv by=2 --global 2
// RUN: %{run} x=1,1.5 --expect x=2,3.001 --tolerance 0.01
// RUN: %refused %{run} x=1,1.5 --expect x=2,3.001 2>&1 | FileCheck %s
// CHECK: `x`: 1 of 2 numbers differ; the first, number 1, is 3.0, expected 3.001
// RUN: touch %t.empty
// RUN: %misused %{run} x=@%t.empty 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: `x`: the file is empty

enum Factor { ONCE = 1, TWICE };
kernel void scale(global double *x, enum Factor by) { x[get_global_id(0)] *= by; }

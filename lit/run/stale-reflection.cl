// A reflection is tied to the code that was written with it. No device is needed to see that.
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// RUN: ocl-run %t.spv --describe
// RUN: ocl-opt --target=vulkan --emit=obj %s -o %t.spv -DSWAP
// RUN: %refused ocl-run %t.spv a=5 b=3 out=0 --global 1 2>&1 | FileCheck %s

// RUN: ocl-opt --target=cuda --emit=asm %s -o %t.ptx --reflect=%t.json
// RUN: sha256sum %t.ptx | cut -c-64 > %t.sum && grep -f %t.sum %t.json
// RUN: ocl-opt --target=cuda --emit=asm %s -o %t.ptx -DSWAP
// RUN: %refused ocl-run %t.ptx a=5 b=3 out=0 --global 1 2>&1 | FileCheck %s
// CHECK: error: {{.*}}.json: this reflection is stale

// A reflection that is written beside IR fits the code that is made from that IR, and no other.
// DEFINE: %{target} =
// DEFINE: %{emit} =
// DEFINE: %{stored} = \
// DEFINE:   ocl-opt --target=%{target} %s -o %t.bc --reflect=%t.json && \
// DEFINE:   ocl-opt --emit=%{emit} %t.bc -o %t.code && ocl-run %t.code --describe && \
// DEFINE:   ocl-opt --target=%{target} --emit=%{emit} %s -o %t.code && ocl-run %t.code --describe && \
// DEFINE:   ocl-opt --target=%{target} --emit=%{emit} %s -o %t.code -DSWAP && \
// DEFINE:   %refused ocl-run %t.code --describe 2>&1 | FileCheck %s && \
// DEFINE:   ocl-opt --target=%{target} %s -o %t.bc -DSWAP_MEMBERS && \
// DEFINE:   ocl-opt --emit=%{emit} %t.bc -o %t.code && \
// DEFINE:   %refused ocl-run %t.code --describe 2>&1 | FileCheck %s && \
// DEFINE:   ocl-opt --target=%{target} %s -o %t.bc -DSWAP && \
// DEFINE:   ocl-opt --emit=%{emit} %t.bc -o %t.code && \
// DEFINE:   %refused ocl-run %t.code --describe 2>&1 | FileCheck %s && \
// DEFINE:   ocl-opt --emit=%{emit} %t.bc -o %t.code --reflect=%t.json && \
// DEFINE:   sha256sum %t.code | cut -c-64 > %t.sum && grep -f %t.sum %t.json && \
// DEFINE:   ocl-run %t.code --describe | FileCheck %s --check-prefix=SWAPPED
// SWAPPED: {{^  b +int}}
// SWAPPED: {{^  a +int}}

// REDEFINE: %{emit} = obj
// REDEFINE: %{target} = vulkan
// RUN: %{stored}
// REDEFINE: %{target} = spirv
// RUN: %{stored}
// REDEFINE: %{emit} = asm
// REDEFINE: %{target} = cuda
// RUN: %{stored}
// REDEFINE: %{target} = nvcl
// RUN: %{stored}

// RUN: ocl-opt --target=r600 %s -o %t.bc
// RUN: ocl-opt --emit=obj %t.bc -o %t.code --reflect=%t.json
// RUN: sha256sum %t.code | cut -c-64 > %t.sum && grep -f %t.sum %t.json

#ifdef SWAP
kernel void difference(int b, int a, global int *out) { *out = a - b; }
#else
kernel void difference(int a, int b, global int *out) { *out = a - b; }
#endif

#ifdef SWAP_MEMBERS
struct range { int high, low; };
#else
struct range { int low, high; };
#endif
kernel void width(struct range range, global int *out) { *out = range.high - range.low; }

// A device without shaderInt64 computes long in pairs of words. Each operation is done twice: by LLVM
// on constants, and by the shader. The result is a line on which they differ.
// REQUIRES: vulkan-device, swiftshader
// RUN: %on-swiftshader %s --kernel pairs zero=0 line=0 --global 1 --expect line=0
// RUN: %on-swiftshader %s --kernel pairs zero=0 line=0 --global 1 --expect line=0 -cl-opt-disable

// In portable code, one kernel's needs do not keep another from running.
// RUN: ocl-opt --target=vulkan %s -o %t.spv --reflect=%t.json
// RUN: %on-swiftshader %t.spv --kernel narrow out=20 --global 1 --expect out=21
// RUN: %refused %on-swiftshader %t.spv --kernel pairs zero=0 line=0 --global 1 2>&1 | FileCheck %s
// CHECK: `pairs` needs the feature shaderInt64, which the device lacks

#define BOTH(op) (3 * (ulong)(a op b) + 5 * ((ulong)a op (ulong)b))
#define ALL                                                                                        \
  (BOTH(+) ^ 7 * BOTH(-) ^ 11 * BOTH(*) ^ 13 * BOTH(/) ^ 17 * BOTH(%) ^ 19 * BOTH(>>) ^            \
   23 * BOTH(<<) ^ 29 * BOTH(<) ^ 31 * BOTH(>=) ^ 37 * BOTH(==) ^ 41ul * as_uint((float)a) ^       \
   43ul * as_uint((float)(ulong)b) ^ 47 * (ulong)(long)((float)a / 4))

static __attribute__((noinline)) ulong at_run_time(long a, long b) { return ALL; }

#define SAME(x, y)                                                                                 \
  {                                                                                                \
    const long a = x, b = y;                                                                       \
    if (ALL != at_run_time(a ^ zero, b ^ zero))                                                    \
      *line = __LINE__;                                                                            \
  }

kernel void pairs(long zero, global int *line) {
  SAME(0xffffffff, 1)
  SAME(0x100000000, 32)
  SAME(-1, 0x100000000)
  SAME(LONG_MIN, 63)
  SAME(LONG_MAX, LONG_MIN)
  SAME(0x123456789abcdef, -0x2468ace1)
  SAME(-0x7edcba9876543210, 0x13579bdf02468)
  SAME(0x1000001000000001, 0x1000001000000000)
}

kernel void narrow(global int *out) { ++*out; }

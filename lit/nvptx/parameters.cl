// ptxas aligns a parameter in its bank and not in the block, so only 16 bytes mean the same on
// every processor.
// RUN: ocl-opt --target=cuda %s --emit=asm -o %t.ptx --reflect=%t.json && %ptxas %t.ptx
// RUN: FileCheck %s < %t.ptx && FileCheck %s --check-prefix=JSON < %t.json
// RUN: %refused ocl-opt --target=nvcl -DEMPTY %s -o %t.bc 2>&1 | FileCheck %s --check-prefix=EMPTY

typedef struct { int a __attribute__((aligned(64))); } Aligned;

// CHECK: .param .align 16 .b8 wide_param_1[64]
// CHECK: .param .align 16 .b8 wide_param_2[64]
// JSON: "offset": 16,
// JSON: "offset": 80,
// JSON: "offset": 144,
kernel void wide(char c, int16 v, Aligned s, global int *out) { *out = c + v.s9 + s.a; }

#ifdef EMPTY
// EMPTY: error: kernel 'empty': PTX cannot pass 'nothing', which has no bytes
typedef struct {} Empty;
kernel void empty(Empty nothing) {}
#endif

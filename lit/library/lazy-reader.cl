// The excerpt of libclc gives the code that the whole of it gives.
// RUN: ocl-opt --target=cuda --emit=asm %s -o %t.ptx && grep fma.rn.f64 %t.ptx
// RUN: ocl-opt --target=cuda --emit=asm %s --disable-quirk=llvm-lazy-reader | diff - %t.ptx

kernel void k(global double *x) { *x = erfc(*x); }

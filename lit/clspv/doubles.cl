// clvk always asks for constants of single precision. That holds only for a program without doubles.
// RUN: %as-clvk -fp64=1 -DREAL=double %s --output-format=ll -o - | FileCheck %s --check-prefix=WIDE
// RUN: %as-clvk -fp64=1 -DREAL=float %s -o %t.spv && %check-shader %t.spv | not grep OpTypeFloat.64
// WIDE: fmul double {{.*}}, 1.000000e-01
kernel void k(global REAL *x) { *x *= 0.1; }

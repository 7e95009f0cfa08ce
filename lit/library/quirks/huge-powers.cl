// RUN: ocl-opt --target=cuda -S %s | grep 'store double 0.0'
// RUN: ocl-opt --target=cuda -S %s --disable-quirk=libclc-huge-powers | not grep 'store double 0.0'
kernel void k(global double *out) { *out = pow(9.028367154371206e-185, 5.291823342732155e+43); }

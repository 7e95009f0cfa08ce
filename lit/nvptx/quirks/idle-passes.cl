// LLVM's own -O2 runs passes that change nothing in the PTX.
// DEFINE: %{compile} = ocl-opt --target=cuda --emit=asm %s -time-passes
// RUN: %{compile} -o %t.ours.ptx 2>&1 | not grep SLPVectorizer
// RUN: %{compile} -o %t.whole.ptx --disable-quirk=nvptx-idle-passes 2>&1 | grep SLPVectorizer
// RUN: diff %t.ours.ptx %t.whole.ptx

kernel void k(global float *x) { x[get_global_id(0)] *= x[get_local_id(0)]; }

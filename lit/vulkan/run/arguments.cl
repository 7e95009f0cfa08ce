// REQUIRES: vulkan-device
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 --kernel
// DEFINE: %{all} = %{run} optional a=null b=5 out=0 --expect out=5 \
// DEFINE:   && %{run} optional a=2 b=null out=0 --expect out=2 \
// DEFINE:   && %{run} spilled low=1 high=3 at=2 out=0 --expect out=6 \
// DEFINE:   && %{run} read_in_place large=@%t.bytes at=200 out=0 --expect out=120 \
// DEFINE:   && %{run} changed large=@%t.bytes at=200 out=0 --expect out=122 \
// DEFINE:   && %{run} any_space out=1,0,0 --expect out=2,11,21 \
// DEFINE:   && %run-vulkan %t.spv --global 64 --local 8 --kernel ordered out=0,0 --expect out=64,192
// RUN: head -c 300 /dev/zero | tr '\0' x > %t.bytes
// RUN: ocl-opt --target=vulkan -cl-std=CL2.0 --emit=obj %s -o %t.spv --reflect=%t.json && %{all}
// RUN: ocl-opt --target=vulkan -cl-std=CL3.0 -O0 --emit=obj %s -o %t.spv --reflect=%t.json && %{all}

// IR that clang has optimised, with either width of pointer.
// RUN: clang -target spir64 -cl-std=CL2.0 -cl-kernel-arg-info -O2 -c -emit-llvm %s -o %t.bc
// RUN: ocl-opt --target=vulkan --emit=obj %t.bc -o %t.spv --reflect=%t.json && %{all}
// RUN: clang -target spir -cl-std=CL2.0 -cl-kernel-arg-info -O0 -c -emit-llvm %s -o %t.bc
// RUN: ocl-opt --target=vulkan --emit=obj %t.bc -o %t.spv --reflect=%t.json && %{all}

static int or_zero(global int *p) { return p ? *p : 0; }
kernel void optional(global int *a, global int *b, global int *out) { *out = or_zero(a) + or_zero(b); }

kernel void spilled(int16 low, int16 high, char at, global int *out) { *out = low[at] + high[at] + at; }

typedef struct { char bytes[300]; } Large;
kernel void read_in_place(Large large, int at, global int *out) { *out = large.bytes[at]; }
kernel void changed(Large large, int at, global int *out) {
  large.bytes[at] += 2;
  *out = large.bytes[200];
}

__attribute__((noinline)) void bump(int *p) { ++*p; }
kernel void any_space(global int *out) {
  local int shared;
  int own = 20, *all[] = {out, &shared, &own};
  shared = 10;
  for (int i = 0, first = out[1]; i < 3; ++i)
    bump(all[(first + i) % 3]);
  out[1] = shared, out[2] = own;
}

kernel void ordered(global int *out) {
  global atomic_int *both = (global atomic_int *)out;
  atomic_fetch_add(both, 1);
  int seen = atomic_load_explicit(both + 1, memory_order_acquire);
  while (!atomic_compare_exchange_weak(both + 1, &seen, seen + 3))
    ;
}

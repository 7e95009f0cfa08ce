// Many crossing cycles give code in proportion to their number.
// REQUIRES: vulkan-device
// RUN: %check-pass vulkan-untangle-gotos %s -mtriple=spirv32 | grep -c switch | grep -x 1
// RUN: ocl-opt --target=vulkan %s -o %t.spv --reflect=%t.json && wc -c < %t.spv | awk '{ exit $1 > 100000 }'
// RUN: %run-vulkan %t.spv --global 64 is_same=zeros:1 --expect is_same=64

#define NEXT(x, label) (x * 5 + label)
#define TARGET(tens, ones) (10 * ones + tens)
#define LINE(tens, ones)                                                                           \
  label##tens##ones : x = NEXT(x, 10 * tens + ones);                                               \
  if ((x >> 7 & 1) && fuel-- > 0)                                                                  \
    goto label##ones##tens;
#define TEN(tens)                                                                                  \
  LINE(tens, 0) LINE(tens, 1) LINE(tens, 2) LINE(tens, 3) LINE(tens, 4)                            \
  LINE(tens, 5) LINE(tens, 6) LINE(tens, 7) LINE(tens, 8) LINE(tens, 9)

static uint by_loop(uint x, int fuel) {
  for (uint at = 0; at < 100;) {
    x = NEXT(x, at);
    at = (x >> 7 & 1) && fuel-- > 0 ? TARGET(at / 10, (at % 10)) : at + 1;
  }
  return x;
}

kernel void k(global int *is_same) {
  uint x = get_global_id(0);
  int fuel = 40;
  TEN(0) TEN(1) TEN(2) TEN(3) TEN(4) TEN(5) TEN(6) TEN(7) TEN(8) TEN(9)
  atomic_add(is_same, x == by_loop(get_global_id(0), 40));
}

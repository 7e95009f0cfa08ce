// Plain code that LLVM's R600 back end gets wrong, or crashes on, unless ocl-opt steers it.

#include "words.h"

constant int digits[] = {3, 1, 4, 1, 5, 0};
constant int primes[] = {2, 3, 5, 7, 11, 13};

// The sum starts at 0, as the pointer's offset does.
KERNEL(walked_table) {
  START;
  constant int *next = digits;
  int sum = 0;
  for (int i = 0, count = in[0] % 7; i < count; ++i)
    sum = sum * 2 + *next++;
  PUT(sum);
}

KERNEL(chosen_table) {
  START;
  constant int *table = id & 1 ? digits : primes;
  PUT(table[id % 6]);
}

KERNEL(adjacent_private_shorts) {
  START;
  short values[4] = {id, 7};
  PUT(values[id & 3]);
}

KERNEL(adjacent_private_chars) {
  START;
  char values[8] = {in[0], in[1], 3, in[2]};
  values[5] = in[3], values[6] = in[4];
  PUT(values[id & 7]), PUT(values[in[5] & 7]);
}

KERNEL(private_char_vectors) {
  START;
  char2 pairs[2] = {(char2)(in[0]), (char2)(id)};
  pairs[1].y += pairs[id & 1].x;
  PUT(pairs[in[1] & 1].y);
}

typedef struct { uchar red, green, blue; } Colour;
typedef struct { short key; char tag, rest[3]; } Record;

KERNEL(struct_copies) {
  START;
  global Colour *colours = (global Colour *)in;
  Colour first = colours[id % 8], second = colours[id % 8 + 1];
  Colour redder = first.red > second.red ? first : second;
  ++redder.green;
  ((global Colour *)out)[id % 4] = redder;
  Record records[2] = {((global Record *)in)[id % 8], {1, 2, {3, 4, 5}}};
  ((global Record *)(out + 16))[id % 4] = records[id & 1];
}

KERNEL(read_after_indexed_store) {
  START;
  int values[6] = {1, 1};
  values[id % 6] = 7;
  PUT(values[0] + values[1]);
}

// Only the index register reaches most of the array.
KERNEL(array_in_the_last_registers) {
  uint id = get_global_id(0), values[40];
  for (uint i = 0; i <= id % 40; ++i)
    values[i] = i * id;
  all_out[id] = values[id % 40];
}

// The two arrays could share their registers, while many other values are live.
KERNEL(arrays_in_turn) {
  START;
  uint16 kept = vload16(0, in) * id;
  for (int i = 0; i < 2; ++i) {
    {
      uint first[20] = {in[0]};
      first[in[1 + i] % 20] = id;
      PUT(first[in[2] % 20]);
    }
    uint second[20] = {in[3]};
    second[in[4 + i] % 20] = id;
    PUT(second[in[5] % 20]);
  }
  vstore16(kept, 0, out);
}

// Only the first 64 registers can hold a pair of words, and the array takes most of them.
KERNEL(longs_beside_a_large_array) {
  START;
  uint values[70];
  for (int i = 0; i < 70; ++i)
    values[i] = id + i;
  values[in[0] % 70] = 0;
  global ulong *longs = (global ulong *)in;
  PUT_LONG(longs[1] ^ longs[3] ^ longs[5] ^ longs[7]), PUT(values[in[1] % 70]);
}

#define DIVIDE(wide, put)                                                                          \
  START;                                                                                           \
  short dividend = in[0];                                                                          \
  char small = in[1] | 1;                                                                          \
  uchar divisor = in[2] | 1;                                                                       \
  put((wide)dividend / divisor), put((wide)dividend % divisor);                                    \
  put((wide)small / divisor), put((wide)dividend / (wide)small), put((wide)dividend % (wide)small)

KERNEL(unsigned_division_32) { DIVIDE(uint, PUT); }

KERNEL(unsigned_division_64) { DIVIDE(ulong, PUT_LONG); }

KERNEL(negative_long_to_float) {
  START;
  long whole = *(global long *)in;
  PUT_FLOAT(whole), PUT_FLOAT(whole >> 40);
}

KERNEL(nan_to_long) {
  START;
  float maybe_nan = as_float(in[0] | (in[1] & 1) * 0x7fc00000);
  PUT_LONG(convert_long_sat(maybe_nan)), PUT_LONG(convert_ulong_sat(maybe_nan));
}

KERNEL(loop_with_two_entries) {
  START;
  uint sum = 0, left = in[1] % 4;
  if (in[0] & 1)
    goto middle;
top:
  sum = sum * 5 + 1;
middle:
  sum = sum * 3 + in[left];
  if (left--)
    goto top;
  PUT(sum);
}

KERNEL(unused_atomics) {
  uint x = all_in[get_global_id(0)];
  global int *ints = (global int *)all_out;
  atomic_add(all_out + 1, x), atomic_sub(all_out + 2, x), atomic_xor(all_out + 3, x);
  atomic_or(all_out + 4, x & x >> 7 & x >> 13 & 0x1111), atomic_max(all_out + 5, x);
  atomic_min(ints + 6, x), atomic_max(ints + 7, x), atomic_inc(ints + 8), atomic_dec(ints + 9);
  atomic_xchg(ints + 10, 25), atomic_add(all_out + 16 + x % 8, 3);
}

KERNEL(odd_uchar_vectors) {
  START;
  global uchar *from = (global uchar *)in + id % 4, *to = (global uchar *)out + id / 4 % 4;
  vstore2(vload2(0, from).yx, 0, to);
  vstore4(vload4(1, from).wzyx, 1, to);
}

KERNEL(odd_ushort_vectors) {
  START;
  global ushort *from = (global ushort *)in + id % 4, *to = (global ushort *)out + id / 4 % 4;
  vstore2(vload2(0, from).yx, 0, to);
  vstore4(vload4(1, from).wzyx, 1, to);
}

KERNEL(crc_32) {
  START;
  uint crc = in[0];
  for (int bit = 0; bit < 8; ++bit)
    crc = crc & 1 ? crc >> 1 ^ 0xedb88320 : crc >> 1;
  PUT(crc);
}

KERNEL(widened_swizzle) {
  START;
  uchar2 pair = *(global uchar2 *)in;
  *(global uchar4 *)out = pair.xxyx;
  *(global uchar2 *)(out + 1) = pair;
}

// Both sides of the branch need the texel.
kernel void read_before_branch(read_only image2d_t image, global uint *out, int pattern) {
  const sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
  int id = get_global_id(0);
  uint texel = as_uint(read_imagef(image, nearest, (int2)(id, pattern)).x);
  uint colour = pattern == 9 ? out[id % 6] : pattern >> 2 * ((id << 1 & 14) + (id & 1)) & 3;
  if (texel >= out[colour])
    out[8 + id] = texel;
}

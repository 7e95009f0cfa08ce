#include "words.h"

constant uchar bytes[] = {3, 1, 4, 1, 5, 9, 2};
constant struct Row { short key; float weight; ulong wide; } rows[] = {
    {-1, 0.5f, 1ul << 40}, {2, -8, 7}, {300, 1e9f, -1ul}};

KERNEL(tables) {
  START;
  constant uchar *either = in[0] & 1 ? bytes : (constant uchar *)rows + 4;
  PUT(either[in[1] % 7]);
  struct Row row = rows[in[2] % 3];
  PUT(row.key), PUT_FLOAT(row.weight), PUT_LONG(row.wide);
}

KERNEL(neighbours_store_bytes) {
  uint id = get_global_id(0);
  global uchar *narrow = (global uchar *)all_out;
  narrow[id] = all_in[id];
  ((global short *)(all_out + 64))[id] = all_in[id];
  vstore3((uchar3)(id, id + 1, id + 2), id, narrow + 1025);
  vstore2(vload2(id, (global ushort *)all_in + 1), id, (global ushort *)(all_out + 512) + 1);
}

KERNEL(local_bytes) {
  START;
  local uchar own[17];
  local ushort *given = (local ushort *)scratch;
  uint me = get_local_id(0), count = get_local_size(0);
  own[me + 1] = in[0];
  given[me] = in[1];
  barrier(CLK_LOCAL_MEM_FENCE);
  local uchar *either = in[2] & 1 ? own + 1 : (local uchar *)given;
  PUT(own[count - me]), PUT(given[(me + 3) % count]), PUT(either[in[3] % count]);
}

typedef struct __attribute__((packed)) { char tag; int number; short rest[2]; double wide; } Packed;

KERNEL(punning) {
  START;
  Packed packed = *(global Packed *)((global char *)in + in[15] % 8);
  PUT(packed.tag), PUT(packed.number), PUT(packed.rest[in[14] & 1]), PUT_DOUBLE(packed.wide);
  *(global Packed *)((global char *)out + 1) = packed;
  out += 5;
  uint words[4] = {in[0], in[1], in[2], in[3]};
  ((uchar *)words)[in[4] % 16] = 0xab;
  for (int i = 0; i < 4; ++i)
    PUT(words[i]);
  EACH(PUT, short, 8, as_short8(as_long2(vload4(0, in)) + 1));
  PUT(as_uint(as_uchar4(in[5]).wzyx));
}

struct Cursor { global uint *at; uint left; };

static uint take(struct Cursor *cursor) { return cursor->left ? --cursor->left, *cursor->at++ : 0; }

KERNEL(pointers_in_memory) {
  START;
  struct Cursor cursors[3] = {{in, 4}, {in + 8, 2}, {out + 100, 9}};
  for (int i = 0; i < 9; ++i)
    out[100 + i] = i;
  for (int i = 0; i < 12; ++i)
    PUT(take(&cursors[in[i] % 3]));
  uint a = 1, b = 2, *both[] = {&a, &b, 0};
  for (int i = 0; i < 6; ++i)
    if (both[in[i] % 3])
      *both[in[i] % 3] *= 3;
  PUT(a), PUT(b), PUT(cursors[0].at - in), PUT(cursors[in[0] % 3].at == in + 4);
}

KERNEL(pointers_swap) {
  START;
  uint first[5] = {in[0], in[1], in[2], in[3], in[4]}, second[5] = {0};
  uint *from = first, *to = second;
  for (uint round = 0; round < in[5] % 5; ++round) {
    for (uint *p = from + 4, *q = to; p >= from; --p)
      *q++ = *p * 3 + round;
    uint *other = from;
    from = to, to = other;
  }
  for (int i = 0; i < 5; ++i)
    PUT(from[i]);
}

typedef struct { uint words[40]; } Large;

KERNEL(copies) {
  START;
  Large a = {{0}}, b;
  a.words[in[0] % 40] = in[1];
  b = a;
  b.words[in[2] % 40] += 5;
  *(global Large *)out = in[3] & 1 ? a : b;
}

KERNEL(group_copies) {
  START;
  uint start = get_group_id(0) * 256;
  event_t done = async_work_group_strided_copy(scratch, all_in + start, 21, 3, 0);
  wait_group_events(1, &done);
  PUT(scratch[in[0] % 21]);
}

KERNEL(jumps) {
  START;
  uint sum = 0, i = 0;
  if (in[0] & 1)
    goto inside;
  for (; i < 6; ++i) {
    sum = sum * 3 + 1;
  inside:
    for (uint j = 0; j < 5; ++j)
      switch ((in[i + 1] >> 3 * j) % 23) {
      case 0: goto done;
      case 1: PUT(sum); return;
      case 2 ... 7: continue;
      case 8: sum ^= 0x55;
      case 9: sum += j; break;
      default: sum = sum * 5 + i;
      }
  }
done:
  PUT(sum), PUT(i);
}

static void add_float(volatile global float *at, float x) {
  uint old, seen = as_uint(*at);
  do
    old = seen, seen = atomic_cmpxchg((volatile global uint *)at, old, as_uint(as_float(old) + x));
  while (seen != old);
}

KERNEL(atomics) {
  uint x = all_in[get_global_id(0)];
  global int *ints = (global int *)all_out;
  atomic_add(all_out, x), atomic_sub(all_out + 1, x), atomic_xor(all_out + 2, x);
  atomic_or(all_out + 3, x & x >> 7 & x >> 13 & 0x1111), atomic_max(all_out + 4, x);
  atomic_min(ints + 5, x), atomic_max(ints + 6, x), atomic_inc(ints + 7), atomic_dec(ints + 8);
  add_float((global float *)all_out + 9, x % 100);
  atomic_xchg((global float *)all_out + 10, 2.5f);
  if (get_local_id(0) == 0)
    scratch[0] = -1, scratch[1] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_min(scratch, x), atom_inc(scratch + 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  all_out[16 + get_global_id(0)] = scratch[0] + scratch[1];
}

KERNEL(global_barrier) {
  START;
  *out = in[0];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[1] = all_out[256 * (id ^ 5)];
}

#define AXIS(n)                                                                                    \
  PUT(get_global_id(n)), PUT(get_local_id(n)), PUT(get_group_id(n)), PUT(get_global_size(n)),      \
      PUT(get_local_size(n)), PUT(get_num_groups(n))

KERNEL(work_items) {
  START;
  AXIS(0), AXIS(1), AXIS(2), PUT(get_work_dim());
}

typedef struct { uchar tag; global uint *to; ushort rest; } __attribute__((packed)) Tight;
typedef struct { global uint *to; uint count, sizes[3]; } View;

KERNEL(pointers_are_copied) {
  START;
  for (int i = 0; i < 16; ++i)
    out[200 + i] = ~in[i];
  global uint *either[2] = {in, out + 200};
  View views[3], copy[2];
  Tight tight[3], moved[3];
  for (int i = 0; i < 3; ++i) {
    views[i].to = either[in[i] & 1] + i, views[i].count = in[i + 3] % 8;
    views[i].sizes[in[i] % 3] = in[i + 6];
    tight[i].to = either[in[i] >> 1 & 1] + 2 * i, tight[i].tag = in[i], tight[i].rest = in[i] >> 8;
  }
  copy[in[9] & 1] = views[in[10] % 3], copy[~in[9] & 1] = views[in[11] % 3];
  PUT(copy[0].to[copy[1].count]), PUT(copy[1].to[copy[0].count]);
  for (uint i = 0; i < sizeof(Tight); ++i)
    ((uchar *)&moved[in[12] % 3])[i] = ((uchar *)&tight[in[13] % 3])[i];
  PUT(*moved[in[12] % 3].to), PUT(moved[in[12] % 3].rest);
}

KERNEL(pointers_as_integers) {
  START;
  out[200] = 77, out[201] = 78;
  uintptr_t a = (uintptr_t)in, b = (uintptr_t)(out + 200), both[2] = {a, b};
  union { uintptr_t bits; global uint *to; } cells[2] = {{a + 4}, {b + 4}};
  PUT(*(global uint *)(both[in[0] & 1] + 4 * (in[1] & 1))), PUT(*cells[in[2] & 1].to);
  PUT(*(global uint *)(both[in[3] & 1] + 1 + 3 & ~(uintptr_t)3));
  PUT(*(global uint *)(a ^ b ^ both[in[4] & 1])), PUT(*(global uint *)(a + (both[in[5] & 1] - a)));
  PUT(both[in[6] & 1] == a), PUT(a + 64 <= b || b + 64 <= a), PUT(both[in[7] & 1] % 4);
}

KERNEL(pointers_in_local_memory) {
  START;
  uint me = get_local_id(0);
  global uint *local rows[16];
  out[200] = id;
  rows[me] = in[0] & 1 ? in + 1 : out + 200;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  PUT(*rows[me ^ 3]);
}

// PTX before 7.1 has no packed initialiser with pointers.
#ifdef __NVPTX__
#define PACKED
#else
#define PACKED __attribute__((packed))
#endif

constant struct PACKED Nothing {
  char first;
  global uint *buffer;
  local uint *shared;
  constant uchar *table;
  short last;
} nothing[2] = {{1, 0, 0, 0, 2}, {3, 0, 0, 0, 4}};

KERNEL(null_initialisers) {
  START;
  uint own = 5, *privates[4] = {0};
  global uint *globals[4] = {0};
  local uint *locals[4] = {0};
  constant uchar *constants[4] = {0};
  uint set = in[0] & 3, read = in[1] & 3;
  scratch[get_local_id(0)] = 6;
  privates[set] = &own, globals[set] = in, constants[set] = bytes;
  locals[set] = scratch + get_local_id(0);
  PUT(privates[read] ? *privates[read] : 1), PUT(globals[read] ? *globals[read] : 2);
  PUT(locals[read] ? *locals[read] : 3), PUT(constants[read] ? *constants[read] : 4);
  constant struct Nothing *none = &nothing[in[2] & 1];
  PUT(none->first), PUT(!none->buffer), PUT(!none->shared), PUT(!none->table), PUT(none->last);
}

// The sub-group functions, over a few primitives. A target first defines the functions that say
// where a work-item is, `sub_group_barrier`, and:
//
//   uint shuffle_word(uint x, uint lane, bool is_uniform)   x as that lane has it
//   uint4 ballot(bool vote)                                 the votes of the active lanes
//
// `is_uniform` says that the whole sub-group makes the call, which some targets must be told.

#include "group_types.h"

#define LANE get_sub_group_local_id()

// Moving a value. All that matters of its type is its size.

#define MOVE_NARROW(type, bits)                                                                    \
  static BUILTIN type move(type x, uint lane, bool is_uniform) {                                   \
    return as_##type((bits)shuffle_word(as_##bits(x), lane, is_uniform));                          \
  }
#define MOVE_WIDE(type)                                                                            \
  static BUILTIN type move(type x, uint lane, bool is_uniform) {                                   \
    uint2 words = as_uint2(x);                                                                     \
    return as_##type(                                                                              \
        (uint2)(shuffle_word(words.x, lane, is_uniform), shuffle_word(words.y, lane, is_uniform)));\
  }
MOVE_NARROW(char, uchar) MOVE_NARROW(uchar, uchar)
MOVE_NARROW(short, ushort) MOVE_NARROW(ushort, ushort) MOVE_NARROW(half, ushort)
MOVE_NARROW(int, uint) MOVE_NARROW(uint, uint) MOVE_NARROW(float, uint)
MOVE_WIDE(long) MOVE_WIDE(ulong) MOVE_WIDE(double)

#define BROADCAST(type)                                                                            \
  BUILTIN type sub_group_broadcast(type x, uint lane) { return move(x, lane, true); }              \
  BUILTIN type sub_group_non_uniform_broadcast(type x, uint lane) { return move(x, lane, false); }
#define BROADCAST_VECTOR(type, first, second)                                                      \
  static BUILTIN type move(type x, uint lane, bool is_uniform) {                                   \
    return (type)(move(x.first, lane, is_uniform), move(x.second, lane, is_uniform));              \
  }                                                                                                \
  BROADCAST(type)

// Ballots.

static uint count(uint4 bits) {
  return popcount(bits.x) + popcount(bits.y) + popcount(bits.z) + popcount(bits.w);
}

static uint word_below(int lane) { return lane <= 0 ? 0 : lane >= 32 ? ~0u : (1u << lane) - 1; }

static uint4 lanes_below(int lane) {
  return (uint4)(word_below(lane), word_below(lane - 32), word_below(lane - 64),
                 word_below(lane - 96));
}

static uint4 all_lanes(void) { return lanes_below(get_max_sub_group_size()); }

BUILTIN uint4 get_sub_group_lt_mask(void) { return lanes_below(LANE); }
BUILTIN uint4 get_sub_group_le_mask(void) { return lanes_below(LANE + 1); }
BUILTIN uint4 get_sub_group_eq_mask(void) { return lanes_below(LANE + 1) & ~lanes_below(LANE); }
BUILTIN uint4 get_sub_group_ge_mask(void) { return all_lanes() & ~lanes_below(LANE); }
BUILTIN uint4 get_sub_group_gt_mask(void) { return all_lanes() & ~lanes_below(LANE + 1); }

BUILTIN uint4 sub_group_ballot(int vote) { return ballot(vote != 0); }
BUILTIN uint sub_group_ballot_bit_count(uint4 bits) { return count(bits & all_lanes()); }
BUILTIN uint sub_group_ballot_inclusive_scan(uint4 bits) {
  return count(bits & get_sub_group_le_mask());
}
BUILTIN uint sub_group_ballot_exclusive_scan(uint4 bits) {
  return count(bits & get_sub_group_lt_mask());
}
BUILTIN int sub_group_ballot_bit_extract(uint4 bits, uint lane) {
  uint word = lane < 32 ? bits.x : lane < 64 ? bits.y : lane < 96 ? bits.z : bits.w;
  return word >> lane & 1;
}
BUILTIN int sub_group_inverse_ballot(uint4 bits) {
  return sub_group_ballot_bit_extract(bits, LANE);
}
BUILTIN uint sub_group_ballot_find_lsb(uint4 bits) {
  return bits.x ? ctz(bits.x) : bits.y ? 32 + ctz(bits.y) : bits.z ? 64 + ctz(bits.z)
                                                                   : 96 + ctz(bits.w);
}
BUILTIN uint sub_group_ballot_find_msb(uint4 all) {
  uint4 bits = all & all_lanes();
  return bits.w ? 127 - clz(bits.w) : bits.z ? 95 - clz(bits.z) : bits.y ? 63 - clz(bits.y)
                                                                         : 31 - clz(bits.x);
}

// Votes among the active lanes.

static uint first_active_lane(void) { return sub_group_ballot_find_lsb(ballot(true)); }

BUILTIN int sub_group_elect(void) { return LANE == first_active_lane(); }
BUILTIN int sub_group_non_uniform_any(int vote) { return count(ballot(vote != 0)) != 0; }
BUILTIN int sub_group_non_uniform_all(int vote) { return count(ballot(vote == 0)) == 0; }

// The lane that is `delta` further on, within aligned clusters of `size` lanes.
static uint rotated(int delta, uint size) { return (LANE & -size) | ((LANE + delta) & (size - 1)); }

#define SHUFFLES(type)                                                                             \
  BUILTIN type sub_group_shuffle(type x, uint lane) { return move(x, lane, false); }               \
  BUILTIN type sub_group_shuffle_xor(type x, uint mask) { return move(x, LANE ^ mask, false); }    \
  BUILTIN type sub_group_shuffle_up(type x, uint delta) { return move(x, LANE - delta, false); }   \
  BUILTIN type sub_group_shuffle_down(type x, uint delta) { return move(x, LANE + delta, false); } \
  BUILTIN type sub_group_clustered_rotate(type x, int delta, uint size) {                          \
    return move(x, rotated(delta, size), false);                                                   \
  }                                                                                                \
  BUILTIN type sub_group_rotate(type x, int delta) {                                               \
    return move(x, rotated(delta, get_max_sub_group_size()), false);                               \
  }                                                                                                \
  BUILTIN type sub_group_broadcast_first(type x) { return move(x, first_active_lane(), false); }   \
  BUILTIN int sub_group_non_uniform_all_equal(type x) {                                            \
    return sub_group_non_uniform_all(x == sub_group_broadcast_first(x));                           \
  }                                                                                                \
  BROADCAST(type)                                                                                  \
  BROADCAST_VECTOR(type##2, x, y) BROADCAST_VECTOR(type##3, xy, z)                                 \
  BROADCAST_VECTOR(type##4, lo, hi) BROADCAST_VECTOR(type##8, lo, hi)                              \
  BROADCAST_VECTOR(type##16, lo, hi)
SHUFFLES(char) SHUFFLES(uchar) SHUFFLES(short) SHUFFLES(ushort) SHUFFLES(int) SHUFFLES(uint)
SHUFFLES(long) SHUFFLES(ulong) SHUFFLES(half) SHUFFLES(float) SHUFFLES(double)

// Reductions and scans. After the step of each distance, a lane has combined twice that many.

#define BY_SHUFFLES(type, op, identity)                                                            \
  BUILTIN type sub_group_scan_inclusive_##op(type x) {                                             \
    for (uint distance = 1; distance < get_max_sub_group_size(); distance *= 2) {                  \
      bool has_partner = LANE >= distance;                                                         \
      type other = move(x, has_partner ? LANE - distance : LANE, true);                            \
      x = has_partner ? COMBINE_##op(other, x) : x;                                                \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  BUILTIN type sub_group_scan_exclusive_##op(type x) {                                             \
    type before = move(sub_group_scan_inclusive_##op(x), LANE ? LANE - 1 : 0, true);               \
    return LANE ? before : identity;                                                               \
  }                                                                                                \
  BUILTIN type sub_group_reduce_##op(type x) {                                                     \
    return move(sub_group_scan_inclusive_##op(x), get_sub_group_size() - 1, true);                 \
  }

// A target with instructions for 32-bit numbers defines this in the manner of BY_SHUFFLES.
#ifndef BY_INSTRUCTIONS
#define BY_INSTRUCTIONS BY_SHUFFLES
#endif
WORD_OPERATIONS(BY_INSTRUCTIONS)
WIDE_OPERATIONS(BY_SHUFFLES)

#define BY_WIDENING(type, op, identity, wide)                                                      \
  BUILTIN type sub_group_reduce_##op(type x) { return sub_group_reduce_##op((wide)x); }            \
  BUILTIN type sub_group_scan_inclusive_##op(type x) {                                             \
    return sub_group_scan_inclusive_##op((wide)x);                                                 \
  }                                                                                                \
  BUILTIN type sub_group_scan_exclusive_##op(type x) {                                             \
    type before = sub_group_scan_exclusive_##op((wide)x);                                          \
    return LANE ? before : identity;                                                               \
  }
#define NARROW(type, wide, least, most)                                                            \
  BY_WIDENING(type, add, 0, wide) BY_WIDENING(type, min, most, wide)                               \
  BY_WIDENING(type, max, least, wide)
NARROW(char, int, CHAR_MIN, CHAR_MAX) NARROW(uchar, uint, 0, UCHAR_MAX)
NARROW(short, int, SHRT_MIN, SHRT_MAX) NARROW(ushort, uint, 0, USHRT_MAX)
NARROW(half, float, -INFINITY, INFINITY)

BUILTIN int sub_group_any(int vote) { return sub_group_reduce_max((uint)(vote != 0)); }
BUILTIN int sub_group_all(int vote) { return sub_group_reduce_min((uint)(vote != 0)); }

#include "active_lanes.h"

// Reductions and scans among the lanes that are active, or among those of each cluster.
//
// Each lane knows the active one before it. In every round it takes in what that lane has gathered, and
// then looks twice as far back.

// The last of `lanes`, or else the caller's own.
static uint last_or_own(uint4 lanes) { return count(lanes) ? sub_group_ballot_find_msb(lanes) : LANE; }
static uint lane_before(uint4 members) { return last_or_own(members & lanes_below(LANE)); }

static uint4 cluster(uint size) {
  uint first = LANE & -size;
  return ballot(true) & lanes_below(first + size) & ~lanes_below(first);
}

#define COMBINE_mul(a, b) ((a) * (b))
#define COMBINE_and(a, b) ((a) & (b))
#define COMBINE_or(a, b) ((a) | (b))
#define COMBINE_xor(a, b) ((a) ^ (b))

#define AMONG_ACTIVE(type, op, identity)                                                           \
  static BUILTIN type scan_##op(type x, uint4 members, uint size) {                                \
    uint partner = lane_before(members);                                                           \
    _Pragma("nounroll") for (uint distance = 1; distance < size; distance *= 2) {                  \
      type other = move(x, partner, false);                                                        \
      uint further = move(partner, partner, false);                                                \
      x = partner != LANE ? COMBINE_##op(other, x) : x;                                            \
      partner = further != partner ? further : LANE;                                               \
    }                                                                                              \
    return x;                                                                                      \
  }                                                                                                \
  BUILTIN type sub_group_non_uniform_scan_inclusive_##op(type x) {                                 \
    return scan_##op(x, ballot(true), get_max_sub_group_size());                                   \
  }                                                                                                \
  BUILTIN type sub_group_non_uniform_scan_exclusive_##op(type x) {                                 \
    uint before = lane_before(ballot(true));                                                       \
    type gathered = move(sub_group_non_uniform_scan_inclusive_##op(x), before, false);             \
    return before != LANE ? gathered : (type)(identity);                                           \
  }                                                                                                \
  BUILTIN type sub_group_clustered_reduce_##op(type x, uint size) {                                \
    uint4 members = cluster(size);                                                                 \
    return move(scan_##op(x, members, size), last_or_own(members), false);                         \
  }                                                                                                \
  BUILTIN type sub_group_non_uniform_reduce_##op(type x) {                                         \
    return sub_group_clustered_reduce_##op(x, get_max_sub_group_size());                           \
  }

#define ARITHMETIC(type, least, most)                                                              \
  OPERATIONS(AMONG_ACTIVE, type, least, most) AMONG_ACTIVE(type, mul, 1)
#define INTEGRAL(type, least, most)                                                                \
  ARITHMETIC(type, least, most)                                                                    \
  AMONG_ACTIVE(type, and, ~0l) AMONG_ACTIVE(type, or, 0) AMONG_ACTIVE(type, xor, 0)
INTEGRAL(char, CHAR_MIN, CHAR_MAX) INTEGRAL(uchar, 0, UCHAR_MAX)
INTEGRAL(short, SHRT_MIN, SHRT_MAX) INTEGRAL(ushort, 0, USHRT_MAX)
INTEGRAL(int, INT_MIN, INT_MAX) INTEGRAL(uint, 0, UINT_MAX)
INTEGRAL(long, LONG_MIN, LONG_MAX) INTEGRAL(ulong, 0, ULONG_MAX)
ARITHMETIC(half, -INFINITY, INFINITY) ARITHMETIC(float, -INFINITY, INFINITY)
ARITHMETIC(double, -INFINITY, INFINITY)

#define OF_VOTES(kind, op)                                                                         \
  BUILTIN int sub_group_non_uniform_##kind##_logical_##op(int vote) {                              \
    return sub_group_non_uniform_##kind##_##op((int)(vote != 0)) & 1;                              \
  }
#define LOGICAL(op)                                                                                \
  OF_VOTES(reduce, op) OF_VOTES(scan_inclusive, op) OF_VOTES(scan_exclusive, op)                   \
  BUILTIN int sub_group_clustered_reduce_logical_##op(int vote, uint size) {                       \
    return sub_group_clustered_reduce_##op((int)(vote != 0), size);                                \
  }
LOGICAL(and) LOGICAL(or) LOGICAL(xor)

// Each work-item checks the group functions against plain loops, whatever the size of a sub-group.
// It reports the line of a fault, and counts itself at the end.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#define EXPECT(truth) if (!(truth)) *line = __LINE__;

static int of(uint item) { return item * 37 % 23 - 9; }

#define SCANS(group, type, count, mine)                                                            \
  {                                                                                                \
    type x = of(mine), before = 0, total = 0, least = x;                                           \
    for (uint other = 0; other < count; ++other) {                                                 \
      before += other < mine ? of(other) : 0, total += of(other);                                  \
      least = other < mine && (type)of(other) < least ? of(other) : least;                         \
    }                                                                                              \
    EXPECT(group##_reduce_add(x) == total)                                                         \
    EXPECT(group##_scan_exclusive_add(x) == before)                                                \
    EXPECT(group##_scan_inclusive_min(x) == least)                                                 \
    EXPECT(group##_broadcast(x, 0) == (type)of(0))                                                 \
  }

#ifdef SIZE
__attribute__((intel_reqd_sub_group_size(SIZE)))
#endif
kernel void sub_groups(global int *line, global int *count) {
  uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  uint most = get_max_sub_group_size(), items = get_local_size(0) * get_local_size(1);
  EXPECT(get_sub_group_id() * most + lane == get_local_linear_id())
  EXPECT(size == min(most, items - get_sub_group_id() * most))
  EXPECT(get_num_sub_groups() == (items + most - 1) / most)
  SCANS(sub_group, int, size, lane)
  SCANS(sub_group, float, size, lane)
  SCANS(sub_group, uchar, size, lane)
  SCANS(sub_group, half, size, lane)
  EXPECT(sub_group_any(lane == size - 1) && !sub_group_all(lane > 0))
  EXPECT(sub_group_shuffle((float)lane, size - 1 - lane) == size - 1 - lane)
  EXPECT(sub_group_broadcast((short3)(0, 1, lane), size - 1).z == size - 1)
  EXPECT(sub_group_ballot_find_msb((uint4)~0u) == get_max_sub_group_size() - 1)
  EXPECT(sub_group_ballot_exclusive_scan(sub_group_ballot(lane % 3 == 0)) == (lane + 2) / 3)
  EXPECT(sub_group_inverse_ballot(sub_group_ballot(lane & 2)) == (lane >> 1 & 1))
  if (size == most) {
    EXPECT(sub_group_shuffle_xor(of(lane), 3) == of(lane ^ 3))
    EXPECT(sub_group_rotate(of(lane), 3) == of((lane + 3) % most))
    EXPECT(sub_group_clustered_rotate((short)lane, 1, 4) == (lane & ~3) + (lane + 1) % 4)
    uint above = sub_group_shuffle_down(lane, lane + 2 < size ? 2 : 0);
    uint below = sub_group_shuffle_up(lane, lane ? 1 : 0);
    EXPECT(above == (lane + 2 < size ? lane + 2 : lane) && below == max(lane, 1u) - 1)
  }
  local int passed[320];
  passed[get_local_linear_id()] = of(lane);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  EXPECT(passed[get_local_linear_id() - lane + size - 1] == of(size - 1))
  if (lane % 2) {
    EXPECT(sub_group_ballot_bit_count(sub_group_ballot(1)) == size / 2)
    EXPECT(sub_group_elect() == (lane == 1))
    EXPECT(sub_group_broadcast_first(lane) == 1)
    EXPECT(sub_group_non_uniform_all_equal(lane % 2))
  }
  atomic_add(count, sub_group_reduce_add(1) == size);
}

kernel void work_groups(global int *line, global int *count) {
  uint mine = get_local_linear_id(), size = get_local_size(0) * get_local_size(1);
  SCANS(work_group, int, size, mine)
  SCANS(work_group, float, size, mine)
  EXPECT(work_group_broadcast(mine, 0, get_local_size(1) - 1) == size - get_local_size(0))
  EXPECT(work_group_any(mine == size - 1) && !work_group_all(mine > 0))
  atomic_add(count, work_group_reduce_add(1) == size);
}

kernel void wide_types(global int *line, global int *count) {
  uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  SCANS(sub_group, long, size, lane)
  SCANS(sub_group, double, size, lane)
  SCANS(work_group, ulong, get_local_size(0) * get_local_size(1), get_local_linear_id())
  EXPECT(sub_group_shuffle((double)lane, size - 1 - lane) == size - 1 - lane)
  atomic_inc(count);
}

static uint company(void) { return sub_group_ballot_bit_count(sub_group_ballot(1)); }

// Sets `alike` to the number of lanes for which an expression of `it` is as for this lane.
#define ALIKE(expression)                                                                          \
  {                                                                                                \
    uint it = lane, own = (expression);                                                            \
    for (it = alike = 0; it < size; ++it)                                                          \
      alike += (expression) == own;                                                                \
  }

__attribute__((noinline)) static uint after_returns(uint lane) {
  if (lane % 2) {
    if (lane % 3 == 0)
      return 0;
  }
  return company();
}

// A call sees the lanes that reach it in the same round of every loop around it.
kernel void divergence(global int *line, global int *count) {
  uint lane = get_sub_group_local_id(), size = get_sub_group_size(), key = lane % 3, alike, seen;
  ALIKE(it % 3)
  for (;;) {
    if (key == sub_group_broadcast_first(key)) {
      seen = company();
      break;
    }
  }
  EXPECT(seen == alike && company() == size)
  while (true) {
    uint first = sub_group_broadcast_first(key);
    if (key != first)
      continue;
    seen = company();
    break;
  }
  EXPECT(seen == alike && company() == size)
  switch (key) {
  case 0:
    EXPECT(company() == alike)
    break;
  default:
    EXPECT(company() == size - (size + 2) / 3)
  }
  ALIKE(it % 2 && it % 3 == 0)
  seen = after_returns(lane);
  EXPECT(seen == (lane % 2 && key == 0 ? 0 : alike))
  ALIKE(it % 4 == 1 || it % 3 == 0)
  if (lane % 4 == 1 || of(key) == of(0))
    EXPECT(company() == alike)
  for (uint round = 0; round < lane % 4; ++round) {
    ALIKE(it % 4 > round)
    EXPECT(company() == alike)
  }
  uint mine = lane % 2 ? atomic_or(line, 0) & 0 | lane : lane;
  EXPECT(sub_group_shuffle(mine, size - 1 - lane) == size - 1 - lane)
  atomic_inc(count);
}

// The arithmetic of the lanes that are active, which here are two in three.
#define AMONG_ACTIVE(type, op, identity, combined)                                                 \
  {                                                                                                \
    type x = VALUE(lane), before = identity, total = identity, near = identity;                    \
    for (uint other = 0; other < size; ++other) {                                                  \
      type a, b = VALUE(other);                                                                    \
      if (other % 3 == 1)                                                                          \
        continue;                                                                                  \
      a = total, total = combined;                                                                 \
      if (other < lane)                                                                            \
        a = before, before = combined;                                                             \
      if (other / 4 == lane / 4)                                                                   \
        a = near, near = combined;                                                                 \
    }                                                                                              \
    type a = before, b = x;                                                                        \
    EXPECT(sub_group_non_uniform_reduce_##op(x) == total)                                          \
    EXPECT(sub_group_non_uniform_scan_exclusive_##op(x) == before)                                 \
    EXPECT(sub_group_non_uniform_scan_inclusive_##op(x) == (type)(combined))                       \
    EXPECT(sub_group_clustered_reduce_##op(x, 4) == near)                                          \
  }

kernel void active_lanes(global int *line, global int *count) {
  uint lane = get_sub_group_local_id(), size = get_sub_group_size();
  if (lane % 3 != 1) {
#define VALUE(item) (of(item) | 1)
    AMONG_ACTIVE(float, add, 0, a + b)
    AMONG_ACTIVE(uchar, mul, 1, a * b)
    AMONG_ACTIVE(long, min, LONG_MAX, min(a, b))
    AMONG_ACTIVE(int, logical_xor, 0, !a != !b)
  }
  atomic_inc(count);
}

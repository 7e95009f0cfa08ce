// An access that byte arithmetic has misaligned moves the bytes that were meant, and no others. Each
// work-item takes another offset, and counts what differs from a copy of single bytes.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 8 --local 8 --kernel
// DEFINE: %{all} = %{run} spaces all=zeros:512 wrong=zeros:8 --expect wrong=0,0,0,0,0,0,0,0 \
// DEFINE:   && %{run} routes all=zeros:512 two=2 wrong=zeros:8 --expect wrong=0,0,0,0,0,0,0,0
// RUN: %{compile} -DTYPE=ushort && %{all}
// RUN: %{compile} -DTYPE=uint && %{all}
// RUN: %{compile} -DTYPE=uint -O0 && %{all}
// RUN: %{compile} -DTYPE=ulong -mtriple=spirv64 && %{all}
// RUN: %{compile} -DTYPE=uint4 && %{all}
// RUN: %{compile} -DTYPE=ushort4 --device-features=storageBuffer8BitAccess,storageBuffer16BitAccess && %{all}

// Steps of whole words need no test.
// RUN: ocl-opt --target=vulkan -DTYPE=uint --kernel=whole_words -S %s | not grep 'br i1\|atomicrmw'

#define BYTE(i) (uchar)(37 * (i) + 1)
#define EIGHT(i) BYTE(i), BYTE(i + 1), BYTE(i + 2), BYTE(i + 3), BYTE(i + 4), BYTE(i + 5), BYTE(i + 6), BYTE(i + 7)
constant uchar table[] = {EIGHT(0), EIGHT(8), EIGHT(16), EIGHT(24)};
typedef union { TYPE whole; uchar bytes[sizeof(TYPE)]; } Both;

#define FILL(bytes) for (uint i = 0; i < 64; ++i) (bytes)[i] = BYTE(i)
#define CHECK_LOAD(pointer)                                                                        \
  both.whole = *(pointer);                                                                         \
  for (uint i = 0; i < sizeof(TYPE); ++i)                                                          \
    wrong[at] += both.bytes[i] != BYTE(at + i)
#define CHECK(bytes, pointer)                                                                      \
  FILL(bytes);                                                                                     \
  CHECK_LOAD(pointer);                                                                             \
  *(pointer) = ~both.whole;                                                                        \
  for (uint i = 0; i < 64; ++i)                                                                    \
    wrong[at] += (bytes)[i] != (uchar)(i - at < sizeof(TYPE) ? ~BYTE(i) : BYTE(i))

kernel void spaces(global uchar *all, global int *wrong) {
  uint at = get_global_id(0);
  Both both;
  local uchar shared[512];
  uchar own[64];
  CHECK(all + 64 * at, (global TYPE *)(all + 65 * at));
  CHECK(all + 64 * at, (volatile global TYPE *)(all + 65 * at));
  CHECK(shared + 64 * at, (local TYPE *)(shared + 65 * at));
  CHECK(own, (TYPE *)(own + at));
  CHECK_LOAD((constant TYPE *)(table + at));
}

kernel void routes(global uchar *all, uint two, global int *wrong) {
  uint at = get_global_id(0);
  Both both;
  global uchar *mine = all + 64 * at, *walked = mine;
  while (walked < mine + at)
    ++walked;
  global TYPE *stored[3] = {(global TYPE *)mine};
  stored[two] = (global TYPE *)(mine + at);
  CHECK(mine, (global TYPE *)walked);
  CHECK(mine, stored[wrong[at] + 2]);
  CHECK(mine, (global TYPE *)((uintptr_t)mine + at));
  CHECK(mine, (global TYPE *)((global ushort *)(mine + at % 2) + at / two));
}

kernel void whole_words(global uchar *all, uint at) {
  *(global uint *)(all + 4 * at + 8) = *(global uint *)((global ushort *)all + 2 * at);
}

// A pointer comes back from memory and from an integer, however far it is from its object.
// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-std=CL2.0 --emit=obj %s -o %t.spv --reflect=%t.json
// DEFINE: %{run} = %run-vulkan %t.spv --global 1 --kernel
// DEFINE: %{far} = %{run} far a=11 b=22 out=zeros:7
// DEFINE: %{all} = %{far} n=0 first=100000 --expect out=11,11,11,11,11,11,33 \
// DEFINE:   && %{far} n=1 first=400000000 --expect out=22,22,22,22,22,22,44 \
// DEFINE:   && %{far} n=1 first=-1000000000 --expect out=22,22,22,22,22,22,44 \
// DEFINE:   && %{run} bare a=5 b=6 n=1 out=zeros:6 --expect out=1,0,1,1,0,1 \
// DEFINE:   && %{run} list values=1,2,3,4 nodes=256 out=0 --expect out=4321 \
// DEFINE:   && %{run} stack values=1,2,3,4 count=4 out=0 --expect out=4321
// RUN: %{compile} && %{all}
// RUN: not grep max_buffer_bytes %t.json
// RUN: %{compile} -O0 && %{all}
// RUN: %{compile} -mtriple=spirv64 && %{all}
// RUN: %{compile} --clvk --device-features && %{all}

// Each copy of a helper has its own arrays. They take nothing from the size that a buffer may have,
// and an access does not search those of the other copies.
// RUN: %{run} large big=zeros:20000000 at=19999999 out=1,0,0 --expect out=1,7,0
// RUN: ocl-opt --target=vulkan -cl-std=CL2.0 --kernel=large -S %s | grep -c ' = load ' | awk '{ exit $1 > 200 }'

typedef struct { global int *to; int count; } Row;

kernel void far(global int *out, global int *a, global int *b, int first, int n) {
  global int *rows[2] = {a - first, b - first};
  out[0] = rows[n][first];

  Row records[2] = {{a - first, first}, {b - first, first}}, copies[2];
  copies[n] = records[n];
  out[1] = copies[n].to[copies[n].count];

  uintptr_t numbers[2] = {(uintptr_t)rows[0], (uintptr_t)rows[1]};
  out[2] = *(global int *)(numbers[n] + (size_t)first * 4);

  union { global int *to; uintptr_t bits; } cells[2] = {{a}, {b}};
  cells[n].bits -= (size_t)first * 4;
  out[3] = cells[n].to[first];

  global int *local shared[2];
  shared[n] = rows[n], shared[!n] = rows[!n];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[4] = shared[n][first];

  int own = 33;
  local int ours;
  ours = 44;
  int *any[4] = {a - first, b - first, &own - first, &ours - first};
  out[5] = any[n][first], out[6] = any[n + 2][first];
}

// Null and other plain numbers stay what they are.
kernel void bare(global int *out, global int *a, global int *b, int n) {
  global int *end = (global int *)-1, *one[3] = {a, 0, end}, *two[4] = {a, 0, end, b};
  out[0] = !one[n], out[1] = !one[n - 1], out[2] = one[n + 1] == end;
  out[3] = one[n] == two[n], out[4] = one[n - 1] == two[n + 2], out[5] = one[n + 1] == two[n + 1];
}

// The host's numbers may lie beside the kernel's own pointers.
typedef struct Node { local struct Node *next; int value; } Node;

kernel void list(global int *values, local Node *nodes, global int *out) {
  for (int i = 0; i < values[3]; ++i)
    nodes[i].next = i ? &nodes[i - 1] : 0, nodes[i].value = values[i];
  for (local Node *node = &nodes[values[2]]; node; node = node->next)
    *out = *out * 10 + node->value;
}

kernel void stack(global int *values, int count, global int *out) {
  struct { private int *top; int items[8]; } stack;
  stack.top = stack.items;
  for (int i = 0; i < count; ++i)
    *stack.top++ = values[i];
  while (stack.top > stack.items)
    *out = *out * 10 + *--stack.top;
}

static uint pick(uint x) {
  uint a[2] = {x, 1}, b[2] = {2, x}, *both[2] = {a, b};
  return both[x & 1][x >> 1 & 1] - 1;
}
#define FOUR(x) pick(pick(pick(pick(x))))

kernel void large(global uint *out, global uint *big, uint at) {
  out[0] = FOUR(FOUR(FOUR(FOUR(out[0]))));
  big[at] = 7;
  global uint *rows[2] = {big + at, out};
  out[1] = *rows[out[2]];
}

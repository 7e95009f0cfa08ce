// The back end would make these variables too small, or give their addresses the wrong types.
// REQUIRES: pocl, spirv-tools
// DEFINE: %{check} = --target=spirv --emit=obj -o %t.spv && spirv-val %t.spv && %compare %s %t.spv | FileCheck %s
// RUN: ocl-opt -O0 %s %{check}
// RUN: ocl-opt -O2 %s %{check}
// RUN: clang -target spir64 -O2 -c -emit-llvm %s -o - | ocl-opt %{check}
// RUN: ocl-opt --target=spirv -mtriple=spirv32 %s --emit=obj -o %t.spv && spirv-val %t.spv
// CHECK-COUNT-9: equal

#define N (get_global_id(0) + 16 * get_global_id(1))

kernel void either(global uint *o, global uint *in, int n) {
  global uint *a = in, *b = in + 8;
  global uint **p = N & 1 ? &a : &b;
  for (int j = 0; j < n; j++) {
    *p += j;
    p = in[j] & 1 ? &a : &b;
  }
  o[N] = *a + *b;
}

kernel void volatiles(global uint *o, global uint *in) {
  global uint *volatile p = in + N, *volatile q = in;
  o[N] = *p + *q;
}

__attribute__((noinline)) void advance(global uint **p, global uint **q) { *p += 1, *q += 2; }

kernel void passed(global uint *o, global uint *in) {
  global uint *p = in + N, *q = in;
  advance(&p, &q);
  o[N] = *p + *q;
}

kernel void rows(global uint *o, global uint *in, int n) {
  global uint *rows[4];
  for (int j = 0; j < 4; j++) rows[j] = in + j * 16;
  for (global uint **p = rows; p < rows + n; p++) o[N] += (*p)[N];
}

kernel void local_rows(global uint *o, int n) {
  local uint a[8], b[8];
  local uint *rows[2] = {a, b}, **p = rows;
  size_t item = get_local_id(0) + 4 * get_local_id(1);
  a[item] = N, b[item] = n;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int j = 0; j < n - 1; j++) o[N] += (*p++)[7 - item];
}

kernel void shared(global uint *o, global uint *in, int n) {
  global uint *local one, *local several[3];
  if (get_local_id(0) + get_local_id(1) == 0) {
    one = in + 5;
    several[0] = in, several[1] = in + n, several[2] = in + 9;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  o[N] = one[N] + *several[N % 3] + *several[1];
}

typedef struct Link { uint value; struct Link *next; } Link;

kernel void list(global uint *o, global uint *in) {
  Link links[5], *head = 0, **tail = &head;
  for (int j = 0; j < 5; j++) {
    links[j].value = in[N + j], links[j].next = 0;
    *tail = links + j;
    tail = &links[j].next;
  }
  for (; head; head = head->next) o[N] = o[N] * 3 + head->value;
}

typedef struct Node { struct Node *children[2]; uint value; } Node;

__attribute__((noinline)) void insert(Node **root, Node *node) {
  while (*root) root = &(*root)->children[node->value > (*root)->value];
  *root = node;
}

kernel void tree(global uint *o, global uint *in) {
  Node nodes[5], *root = 0;
  for (int j = 0; j < 5; j++) {
    nodes[j] = (Node){{0, 0}, in[N + j]};
    insert(&root, nodes + j);
  }
  while (root->children[0]) root = root->children[0];
  o[N] = root->value;
}

typedef struct { global uint *start; uchar step; } View;

__attribute__((noinline)) View skip(View view) {
  view.start += view.step++;
  return view;
}

kernel void by_value(global uint *o, global uint *in) {
  View views[2] = {{in, N}, {in + 1, 2}};
  o[N] = *skip(skip(views[N & 1])).start;
}

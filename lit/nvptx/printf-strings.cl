// ptxas makes no generic address of constant memory in a program that has a `constant` argument.
// REQUIRES: ptxas
// DEFINE: %{compile} = ocl-opt --target=nvcl --emit=asm %s -o %t.ptx
// RUN: %{compile} && %ptxas %t.ptx && not grep cvta.const %t.ptx
// RUN: %{compile} -O0 && %ptxas %t.ptx

// RUN: ocl-opt --target=nvcl -S --kernel=literal %s | FileCheck %s
// CHECK: [[COPY:@.*]] = {{.*}} addrspace(1) constant {{.*}} c"value\00
// CHECK: store ptr addrspacecast (ptr addrspace(1) [[COPY]] to ptr)

// RUN: %refused %{compile} -DARGUMENT 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// ARGUMENT: the argument of a %s is not a literal

kernel void literal(constant int *x) { printf("%s %d %p\n", "value", *x, x); }

constant char names[2][4] = {"one", "two"};
__attribute__((noinline)) void say(constant char *word) { printf("%s\n", word); }
kernel void chosen(constant int *x) {
  printf("%s %s\n", *x ? "yes" : "no", names[*x]);
  say("passed");
}

#ifdef ARGUMENT
kernel void argument(constant char *text) { printf("%s\n", text); }
#endif

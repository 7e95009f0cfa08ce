; RUN: ocl-opt -passes='vulkan-lower-arguments,vulkan-lower-memory,function(instsimplify,adce)' -S %s --reflect=%t.json | FileCheck %s
; RUN: FileCheck %s --check-prefix=JSON < %t.json
target triple = "spirv32-unknown-unknown"

; CHECK: @table = internal addrspace(10) constant [2 x i32] [i32 1027, i32 1065353216]
@table = addrspace(2) constant { i8, i8, float } { i8 3, i8 4, float 1.0 }

; CHECK-LABEL: @either()
; CHECK: br i1 %c
; CHECK: load i32, ptr addrspace(11)
; CHECK: load i32, ptr addrspace(11)
; CHECK: phi float
define spir_kernel void @either(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %i) {
  %c = icmp eq i32 %i, 7
  %p = select i1 %c, ptr addrspace(1) %a, ptr addrspace(1) %b
  %q = getelementptr float, ptr addrspace(1) %p, i32 %i
  %x = load float, ptr addrspace(1) %q
  store float %x, ptr addrspace(1) %a
  ret void
}

; Part of a shared word takes two atomics; a whole one does not, whatever its type.
; CHECK-LABEL: @bytes()
; CHECK: getelementptr i32, ptr addrspace(10) @table
; CHECK: atomicrmw and
; CHECK-NEXT: atomicrmw or
; CHECK-NOT: atomicrmw
; CHECK: store i32 67305985, ptr addrspace(11) @bytes.out
define spir_kernel void @bytes(ptr addrspace(1) %out, i32 %i) {
  %from = getelementptr i8, ptr addrspace(2) @table, i32 %i
  %x = load i8, ptr addrspace(2) %from
  %to = getelementptr i8, ptr addrspace(1) %out, i32 %i
  store i8 %x, ptr addrspace(1) %to
  store <4 x i8> <i8 1, i8 2, i8 3, i8 4>, ptr addrspace(1) %out
  ret void
}

; The slots hold pointers into two objects, so their tags are kept beside them.
; CHECK-LABEL: @stored()
; CHECK: call i32 @vulkan.length.i32(ptr addrspace(11) @stored.a)
; CHECK: %slots.tags = alloca [3 x i32]
; CHECK: %slots = alloca [2 x i32]
; CHECK: store i32 2, ptr %slots.tags
; JSON-NOT: max_buffer_bytes
; JSON: "name": "stored"
; JSON-NOT: max_buffer_bytes
define spir_kernel void @stored(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %i) {
  %slots = alloca [2 x ptr addrspace(1)]
  store ptr addrspace(1) %a, ptr %slots
  %second = getelementptr ptr addrspace(1), ptr %slots, i32 1
  store ptr addrspace(1) %b, ptr %second
  %slot = getelementptr ptr addrspace(1), ptr %slots, i32 %i
  %p = load ptr addrspace(1), ptr %slot
  store i32 5, ptr addrspace(1) %p
  ret void
}

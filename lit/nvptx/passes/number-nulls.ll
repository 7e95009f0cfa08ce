; RUN: %check-pass nvptx-number-nulls %s > %t.ll && FileCheck %s < %t.ll
; RUN: %llc-ptx %t.ll -o %t.ptx && %ptxas %t.ptx
target triple = "nvptx64-nvidia-cuda"

; CHECK: @table = {{.*}} inttoptr (i64 -1 to ptr addrspace(3))
@table = addrspace(1) global { i8, ptr addrspace(3) } { i8 1, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)) }

; CHECK: icmp eq ptr addrspace(3) %p, inttoptr (i64 -1
define i1 @is_null(ptr addrspace(3) %p) {
  %is = icmp eq ptr addrspace(3) %p, addrspacecast (ptr null to ptr addrspace(3))
  ret i1 %is
}

; CHECK-LABEL: @generic(
; CHECK: select i1 %{{.*}}, ptr null, ptr %
define ptr @generic(ptr addrspace(3) %p) {
  %q = addrspacecast ptr addrspace(3) %p to ptr
  ret ptr %q
}

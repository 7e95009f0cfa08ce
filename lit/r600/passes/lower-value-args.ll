; RUN: %check-pass r600-protect-value-args %s | FileCheck %s

target datalayout = "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"
target triple = "r600-unknown-unknown"

; CHECK: @k(ptr addrspace(1) %out, [2 x i32] %pair, [1 x i16] %h)
; CHECK: load i32, ptr addrspace(5)
define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(4) byref({ i32, i8 }) align 4 %pair, half %h) {
  %first = load i32, ptr addrspace(4) %pair
  store volatile i32 %first, ptr addrspace(1) %out
  store volatile half %h, ptr addrspace(1) %out
  ret void
}

; RUN: %check-pass r600-protect-atomics %s | FileCheck %s

target datalayout = "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"
target triple = "r600-unknown-unknown"

; CHECK: [[OLD:%.+]] = load volatile i32, ptr addrspace(3) %tile
; CHECK-NEXT: @llvm.fake.use(i32 [[OLD]])
; CHECK-NEXT: [[BYTES:%.+]] = ptrtoint ptr addrspace(1) %count to i32
; CHECK-NEXT: [[WORDS:%.+]] = lshr i32 [[BYTES]], 2
; CHECK-NEXT: [[ADDRESS:%.+]] = inttoptr i32 [[WORDS]]
; CHECK-NEXT: atomicrmw volatile add ptr addrspace(1) [[ADDRESS]], i32 1
define amdgpu_kernel void @k(ptr addrspace(1) %count, ptr addrspace(3) %tile) {
  %old = load i32, ptr addrspace(3) %tile
  fence acq_rel
  %unused = atomicrmw uinc_wrap ptr addrspace(1) %count, i32 -1 monotonic
  ret void
}

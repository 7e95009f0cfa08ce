; RUN: %check-pass r600-protect-private %s | FileCheck %s

target datalayout = "e-m:e-p:32:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1"
target triple = "r600-unknown-unknown"

; CHECK: %zero = and i32
; CHECK: [[ARRAY:%.+]] = alloca [2 x i32], align 4
; CHECK-NEXT: [[LAST:%.+]] = getelementptr i8, ptr addrspace(5) [[ARRAY]], i32 4
; CHECK-NEXT: store volatile i32 0, ptr addrspace(5) [[LAST]]
; CHECK-NOT: call
; CHECK: load volatile i32, ptr addrspace(5) [[WORD:%[0-9]+]]
; CHECK: store volatile i32 {{.*}}, ptr addrspace(5) [[WORD]]
; CHECK: load volatile i32
define amdgpu_kernel void @k(i16 %x, i32 %i) {
  %array = alloca [3 x i16], addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %array)
  %element = getelementptr i16, ptr addrspace(5) %array, i32 %i
  store i16 %x, ptr addrspace(5) %element
  %first = load i32, ptr addrspace(5) %array, align 4
  %bytes = load <4 x i8>, ptr addrspace(5) %array, align 1
  ret void
}

; llc folds these itself, but not at -O0; and ptxas rejects the dead side if it stays.
; RUN: ocl-opt -passes=nvptx-image-optimizer -S %s -o %t.ll
; RUN: FileCheck %s --implicit-check-not=nvvm.istypep < %t.ll
; RUN: %llc-ptx -O0 %t.ll -o %t.ptx
; RUN: FileCheck %s --check-prefix=PTX --implicit-check-not=istypep < %t.ptx
; RUN: %ptxas %t.ptx
; PTX: .entry branch(
; PTX-NOT: suq
; PTX: txq.width
; PTX-NOT: suq

target triple = "nvptx64-nvidia-nvcl"

@global_texture = addrspace(1) global i64 0
@global_sampler = addrspace(1) global i64 2

; CHECK-LABEL: @table(
; CHECK-NEXT: @report(i1 false, i1 false, i1 true)
; CHECK-NEXT: @report(i1 false, i1 true, i1 false)
; CHECK-NEXT: @report(i1 false, i1 true, i1 false)
; CHECK-NEXT: @report(i1 true, i1 false, i1 false)
define ptx_kernel void @table(i64 %read, i64 %write, i64 %both, i64 %sampler) {
  %r0 = call i1 @llvm.nvvm.istypep.sampler(i64 %read)
  %r1 = call i1 @llvm.nvvm.istypep.surface(i64 %read)
  %r2 = call i1 @llvm.nvvm.istypep.texture(i64 %read)
  call void @report(i1 %r0, i1 %r1, i1 %r2)
  %w0 = call i1 @llvm.nvvm.istypep.sampler(i64 %write)
  %w1 = call i1 @llvm.nvvm.istypep.surface(i64 %write)
  %w2 = call i1 @llvm.nvvm.istypep.texture(i64 %write)
  call void @report(i1 %w0, i1 %w1, i1 %w2)
  %b0 = call i1 @llvm.nvvm.istypep.sampler(i64 %both)
  %b1 = call i1 @llvm.nvvm.istypep.surface(i64 %both)
  %b2 = call i1 @llvm.nvvm.istypep.texture(i64 %both)
  call void @report(i1 %b0, i1 %b1, i1 %b2)
  %s0 = call i1 @llvm.nvvm.istypep.sampler(i64 %sampler)
  %s1 = call i1 @llvm.nvvm.istypep.surface(i64 %sampler)
  %s2 = call i1 @llvm.nvvm.istypep.texture(i64 %sampler)
  call void @report(i1 %s0, i1 %s1, i1 %s2)
  ret void
}

; CHECK-LABEL: @branch(
; CHECK-NOT:     suq
; CHECK:         [[WIDTH:%.+]] = call i32 @llvm.nvvm.txq.width
; CHECK-NOT:     {{suq|phi}}
; CHECK:         store i32 [[WIDTH]]
define ptx_kernel void @branch(i64 %read, ptr addrspace(1) %out) noinline optnone {
entry:
  %is = call i1 @llvm.nvvm.istypep.texture(i64 %read)
  %is.not = xor i1 %is, true
  br i1 %is.not, label %surface, label %texture
surface:
  %s = call i32 @llvm.nvvm.suq.width(i64 %read)
  br label %join
texture:
  %t = call i32 @llvm.nvvm.txq.width(i64 %read)
  br label %join
join:
  %width = phi i32 [ %s, %surface ], [ %t, %texture ]
  store i32 %width, ptr addrspace(1) %out
  ret void
}

; CHECK-LABEL: @globals(
; CHECK: @report(i1 true, i1 true, i1 false)
define ptx_kernel void @globals() {
  %texture = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @global_texture)
  %sampler = call i64 @llvm.nvvm.texsurf.handle.internal.p1(ptr addrspace(1) @global_sampler)
  %a = call i1 @llvm.nvvm.istypep.texture(i64 %texture)
  %b = call i1 @llvm.nvvm.istypep.sampler(i64 %sampler)
  %c = call i1 @llvm.nvvm.istypep.surface(i64 %sampler)
  call void @report(i1 %a, i1 %b, i1 %c)
  ret void
}

define void @report(i1 %a, i1 %b, i1 %c) {
  ret void
}

!nvvm.annotations = !{!0, !1, !2, !3}
!0 = !{ptr @table, !"rdoimage", i32 0, !"wroimage", i32 1, !"rdwrimage", i32 2, !"sampler", i32 3}
!1 = !{ptr @branch, !"rdoimage", i32 0}
!2 = !{ptr addrspace(1) @global_texture, !"texture", i32 1}
!3 = !{ptr addrspace(1) @global_sampler, !"sampler", i32 1}

; Hand-written NVVM that independent mode cannot compile is refused, and not left to llc or ptxas.
; RUN: %refused ocl-opt --target=nvcl %s -o %t.bc 2>&1 | FileCheck %s --implicit-check-not=error:

; CHECK: error: kernel 'chooses': in independent mode a handle must be a parameter of the kernel
define ptx_kernel void @chooses(i64 %a, i64 %b, i1 %c, ptr addrspace(1) %out) {
  %image = select i1 %c, i64 %a, i64 %b
  %width = call i32 @llvm.nvvm.txq.width(i64 %image)
  store i32 %width, ptr addrspace(1) %out
  ret void
}

; CHECK: error: kernel 'calls': in independent mode a handle must be a parameter of the kernel
define ptx_kernel void @calls(i64 %a, ptr addrspace(1) %out) {
  %width = call i32 @width(i64 %a)
  store i32 %width, ptr addrspace(1) %out
  ret void
}

define i32 @width(i64 %image) noinline {
  %width = call i32 @llvm.nvvm.txq.width(i64 %image)
  ret i32 %width
}

!nvvm.annotations = !{!0, !1}
!0 = !{ptr @chooses, !"rdoimage", i32 0, !"rdoimage", i32 1}
!1 = !{ptr @calls, !"rdoimage", i32 0}

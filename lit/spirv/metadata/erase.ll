; A linked module: equal versions, repeated extensions, and contraction allowed.
; RUN: ocl-opt -passes=spirv-translate-metadata -S < %s | FileCheck %s --check-prefixes=CHECK,KEPT
; RUN: ocl-opt -passes='spirv-translate-metadata<erase-opencl>' -S < %s \
; RUN:   | FileCheck %s --implicit-check-not='!opencl.'

target triple = "spir64-unknown-unknown"

define spir_kernel void @k() {
  ret void
}

; KEPT-COUNT-5: !opencl.
!opencl.ocl.version = !{!0, !0}
!opencl.spir.version = !{!0}
!opencl.used.extensions = !{!1, !2}
!opencl.used.optional.core.features = !{}
!opencl.enable.FP_CONTRACT = !{}
!0 = !{i32 1, i32 2}
!1 = !{!"cl_khr_fp64", !"cl_khr_fp16"}
!2 = !{!"cl_khr_fp64"}

; CHECK: !spirv.SourceExtension = !{![[FIRST:[0-9]+]], ![[SECOND:[0-9]+]]}
; CHECK: !spirv.ExecutionMode = !{}
; CHECK-DAG: ![[FIRST]] = !{!"cl_khr_fp16"}
; CHECK-DAG: ![[SECOND]] = !{!"cl_khr_fp64"}

; The new kernel is the old one in every other way.
; RUN: ocl-opt -passes=r600-lower-image-args -S %s -o %t.ll
; RUN: FileCheck %s < %t.ll
; RUN: %llc-r600 < %t.ll | FileCheck %s --check-prefix=ASM

; CHECK: @llvm.used = appending global [1 x ptr] [ptr @k]
$k = comdat any
@llvm.used = appending global [1 x ptr] [ptr @k], section "llvm.metadata"

; CHECK:      define weak_odr protected amdgpu_kernel void @k(ptr addrspace(1) readonly %img,
; CHECK-SAME:   [3 x i32] %__size_img, [2 x i32] %__format_img, ptr addrspace(1) noalias align 16 %out)
; CHECK-SAME:   #0 section "kernels" comdat align 512 !dbg ![[#]]
; CHECK-SAME:   !custom
; CHECK-NEXT: #dbg_value(ptr addrspace(1) %out,
; CHECK-NEXT: store i32 7, ptr addrspace(1) %out, align 4, !dbg
; ASM: k:
; ASM: KC0[3].W
define weak_odr protected amdgpu_kernel void @k(ptr addrspace(1) readonly %img, ptr addrspace(1) noalias align 16 %out)
    #0 section "kernels" comdat align 512 !dbg !3 !custom !{}
    !kernel_arg_access_qual !{!"read_only", !"none"} !kernel_arg_type !{!"image2d_t", !"int*"} {
    #dbg_value(ptr addrspace(1) %out, !4, !DIExpression(), !5)
  store i32 7, ptr addrspace(1) %out, !dbg !5
  ret void
}

; CHECK: define amdgpu_kernel void @later()
define amdgpu_kernel void @later() {
  ret void
}

; CHECK: attributes #0 = { noinline optnone "colour"="blue" }
attributes #0 = { noinline optnone "colour"="blue" }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_OpenCL, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "k.cl", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "k", file: !1, line: 1, type: !DISubroutineType(types: !{null}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocalVariable(name: "out", arg: 2, scope: !3, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!5 = !DILocation(line: 2, scope: !3)

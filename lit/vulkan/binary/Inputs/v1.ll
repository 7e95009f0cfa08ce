; ModuleID = 'stored.cl'
source_filename = "stored.cl"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.5-unknown-vulkan1.2-compute"

; Function Attrs: convergent norecurse nounwind
define spir_kernel void @stored() #0 !kernel_arg_addr_space !12 !kernel_arg_access_qual !12 !kernel_arg_type !12 !kernel_arg_base_type !12 !kernel_arg_type_qual !12 !kernel_arg_name !12 {
  %1 = call i32 @vulkan.load.i32.i32.i32(i32 0, i32 0)
  call void @vulkan.store.i32.i32.i32(i32 1, i32 0, i32 %1)
  call void @vulkan.store.i32.i32.i32(i32 1, i32 1, i32 5)
  call void @vulkan.store.i32.i32.i32(i32 1, i32 2, i32 7)
  %.idx = mul i32 %1, 4
  %2 = lshr i32 %.idx, 2
  %3 = call i32 @vulkan.load.i32.i32.i32(i32 1, i32 %2)
  %.idx1 = mul i32 %1, 2
  %4 = lshr i32 %.idx1, 2
  %5 = and i32 %.idx1, 3
  %6 = shl i32 %5, 3
  %7 = call i32 @vulkan.load.i32.i32.i32(i32 2, i32 %4)
  %8 = lshr i32 %7, %6
  %9 = and i32 %8, 65535
  %10 = shl i32 %9, 16
  %11 = ashr i32 %10, 16
  %12 = mul nsw i32 %3, %11
  call void @vulkan.store.i32.i32.i32(i32 3, i32 0, i32 %12)
  call void @vulkan.barrier(i32 noundef 1) #4
  %13 = call i32 @vulkan.load.i32.i32.i32(i32 3, i32 0)
  %14 = sitofp i32 %13 to float
  %15 = call <4 x float> @vulkan.sample.v4f32.i32.i32.v2f32(i32 4, i32 5, <2 x float> splat (float -5.000000e-01))
  %.i0 = extractelement <4 x float> %15, i64 0
  %16 = fadd float %14, %.i0
  %17 = fptosi float %16 to i32
  %18 = call i32 @vulkan.atomic.i32.i32.i32.i32.i32.i32(i32 6, i32 0, i32 234, i32 0, i32 %17)
  ret void
}

; Function Attrs: convergent nounwind
declare void @vulkan.barrier(i32 noundef) local_unnamed_addr #1

; Function Attrs: nomerge nounwind willreturn
declare i32 @vulkan.load.i32.i32.i32(i32, i32) #2

; Function Attrs: nomerge nounwind willreturn
declare void @vulkan.store.i32.i32.i32(i32, i32, i32) #2

; Function Attrs: nomerge nounwind willreturn memory(none)
declare <4 x float> @vulkan.sample.v4f32.i32.i32.v2f32(i32, i32, <2 x float>) #3

; Function Attrs: nomerge nounwind willreturn
declare i32 @vulkan.atomic.i32.i32.i32.i32.i32.i32(i32, i32, i32, i32, i32) #2

attributes #0 = { convergent norecurse nounwind "frame-pointer"="all" "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" "no-trapping-math"="true" "ocl-target"="vulkan" "stack-protector-buffer-size"="8" "target-cpu" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { nomerge nounwind willreturn }
attributes #3 = { nomerge nounwind willreturn memory(none) }
attributes #4 = { convergent nounwind }

!llvm.module.flags = !{!0, !1}
!opencl.ocl.version = !{!2, !3, !4}
!llvm.ident = !{!5}
!llvm.errno.tbaa = !{!6}
!ocl.reflection = !{!10}
!vulkan.variables = !{!11, !13, !14, !15, !18, !22, !26}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{i32 1, i32 2}
!3 = !{i32 2, i32 0}
!4 = !{i32 3, i32 0}
!5 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!6 = !{!7, !7, i64 0}
!7 = !{!"int", !8, i64 0}
!8 = !{!"omnipotent char", !9, i64 0}
!9 = !{!"Simple C/C++ TBAA"}
!10 = !{!"{\22version\22:1,\22target\22:\22vulkan\22,\22triple\22:\22spirv32-unknown-vulkan\22,\22kernels\22:[{\22name\22:\22stored\22,\22arguments\22:[{\22name\22:\22out\22,\22type\22:\22int*\22,\22kind\22:\22buffer\22,\22address_space\22:\22global\22,\22bindings\22:[{\22what\22:\22buffer\22,\22where\22:\22descriptor\22,\22set\22:1,\22binding\22:0}]},{\22name\22:\22scratch\22,\22type\22:\22int*\22,\22kind\22:\22local\22,\22alignment\22:4,\22bindings\22:[{\22what\22:\22local_bytes\22,\22where\22:\22spec_constant\22,\22id\22:9}]},{\22name\22:\22image\22,\22type\22:\22image2d_t\22,\22kind\22:\22image\22,\22image_type\22:\22image2d_t\22,\22access\22:\22read_only\22,\22bindings\22:[{\22what\22:\22texture\22,\22where\22:\22descriptor\22,\22set\22:1,\22binding\22:1}]},{\22name\22:\22at\22,\22type\22:\22int\22,\22kind\22:\22value\22,\22size\22:4,\22bindings\22:[{\22what\22:\22value\22,\22where\22:\22push_constant\22,\22offset\22:0,\22size\22:4}]}],\22literal_samplers\22:[{\22normalized\22:false,\22addressing\22:\22clamp\22,\22filter\22:\22nearest\22,\22bindings\22:[{\22what\22:\22sampler\22,\22where\22:\22descriptor\22,\22set\22:0,\22binding\22:0}]}],\22launch\22:[{\22what\22:\22local_size\22,\22where\22:\22spec_constant\22,\22id\22:0},{\22what\22:\22global_offset\22,\22where\22:\22spec_constant\22,\22id\22:3},{\22what\22:\22work_dim\22,\22where\22:\22spec_constant\22,\22id\22:6}],\22push_constant_bytes\22:4,\22features\22:[\22shaderSignedZeroInfNanPreserveFloat32\22],\22work_group\22:{}}]}"}
!11 = !{!"stored.push_constants", i32 13, [1 x i32] poison, !12}
!12 = !{}
!13 = !{!"", i32 0, [3 x i32] poison, !12}
!14 = !{!"weights", i32 10, [2 x i32] [i32 -131071, i32 3], !12}
!15 = !{!"stored.scratch", i32 3, [0 x i32] poison, !16}
!16 = !{!17}
!17 = !{i32 1, i32 9}
!18 = !{!"stored.image", i32 2, target("spirv.Image", float, 1, 0, 0, 0, 1, 0) poison, !19}
!19 = !{!20, !21}
!20 = !{i32 34, i32 1}
!21 = !{i32 33, i32 1}
!22 = !{!"stored.sampler_14", i32 2, target("spirv.Sampler") poison, !23}
!23 = !{!24, !25}
!24 = !{i32 34, i32 0}
!25 = !{i32 33, i32 0}
!26 = !{!"stored.out", i32 11, [0 x i32] poison, !27}
!27 = !{!28, !20, !25}
!28 = !{i32 20}

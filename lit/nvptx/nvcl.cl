// Independent texture mode.
// RUN: ocl-opt --target=nvcl -cl-std=CL2.0 -S %s -o %t.ll --reflect=%t.json
// RUN: FileCheck %s < %t.ll
// RUN: %llc-ptx %t.ll -o %t.ptx && %ptxas %t.ptx
// RUN: FileCheck %s --check-prefix=PTX < %t.ptx
// RUN: tr -d ' \n"' < %t.json | FileCheck %s --check-prefix=JSON
//
// Optimising again brings back no select of handles, on which llc would crash.
// RUN: opt -O3 %t.ll | %llc-ptx -o %t.ptx && %ptxas %t.ptx
// RUN: clang -target nvptx64-nvidia-nvcl -cl-std=CL2.0 -D__opencl_c_read_write_images -O0 -c -emit-llvm %s -o - | ocl-opt --target=nvcl --emit=asm | FileCheck %s --check-prefix=PTX

// CHECK-DAG: @__sampler_12 = {{.*}} i64 2
// CHECK-DAG: @__sampler_29 = {{.*}} i64 28
// CHECK-DAG: @__sampler_14 = {{.*}} i64 1
// CHECK-DAG: @__sampler_17 = {{.*}} i64 11
// PTX: texmode_independent
// PTX-DAG: __sampler_12 = { addr_mode_0 = clamp_to_edge, {{.*}} filter_mode = nearest, force_unnormalized_coords = 1 }
// PTX-DAG: __sampler_29 = { addr_mode_0 = mirror, {{.*}} filter_mode = linear }
// PTX-DAG: __sampler_14 = { addr_mode_0 = clamp_to_border, {{.*}} filter_mode = nearest, force_unnormalized_coords = 1 }
// PTX-DAG: __sampler_17 = { addr_mode_0 = wrap, {{.*}} filter_mode = nearest }

__attribute__((noinline)) float4 at(read_only image2d_t image, sampler_t s, float2 p) { return read_imagef(image, s, p); }

// CHECK-LABEL: @literals(i64 %src,
// PTX-LABEL: .entry literals(
// PTX: .param .texref
// PTX-NOT: call
// PTX-COUNT-4: tex.2d.v4.f32.f32 {{.*}} [literals_param_0, __sampler_
// PTX-NOT: {{tex\.|call}}
kernel void literals(read_only image2d_t src, global float4 *out, float2 p) {
  *out = at(src, CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, p) +
         at(src, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT | CLK_FILTER_LINEAR, p) +
         at(src, CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, p) +
         at(src, CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST, p);
}

// CHECK-LABEL: @choice(i64 %a, i64 %b, i64 %s,
// CHECK-DAG: @llvm.nvvm.tex.2d.v4f32.f32(i64 %a, i64 %s,
// CHECK-DAG: @llvm.nvvm.tex.2d.v4f32.f32(i64 %b, i64 %s,
// CHECK-DAG: @llvm.nvvm.txq.channel.order(i64 %a)
// CHECK-DAG: @llvm.nvvm.txq.channel.order(i64 %b)
// PTX-LABEL: .entry choice(
// PTX: .param .samplerref choice_param_2
// JSON: {name:s,type:sampler_t,kind:sampler,bindings:[{what:sampler,where:kernel_arg,index:2}]}
kernel void choice(read_only image2d_t a, read_only image2d_t b, sampler_t s, int c, global float4 *out) {
  *out = read_imagef(c ? a : b, s, out->xy) * get_image_channel_order(c ? b : a);
}

// CHECK-LABEL: @both_ways(i64 %image,
// CHECK: @llvm.nvvm.suq.channel.order(i64 %image)
// PTX-LABEL: .entry both_ways(
// PTX: .param .surfref
// PTX: .ptr .shared
// JSON: access:read_write,formats:{channel_orders:[CL_R,CL_RG,CL_RGBA,CL_BGRA],channel_types:[CL_SNORM_INT8,{{.*}}CL_FLOAT]},texel_types:[{{[a-z,]+}}],bindings:[{what:surface,where:kernel_arg,index:0}]
// JSON: {what:local_bytes,where:kernel_arg,index:1}
// JSON: launch:[{what:work_dim,where:kernel_arg,index:2}]
kernel void both_ways(read_write image1d_t image, local float4 *tile) {
  *tile = read_imagef(image, (int)get_work_dim());
}

// A store traps outside the surface, so each axis is checked, as unsigned.
// CHECK-LABEL: @guarded(i64 %dst, i32 noundef %x, i32 noundef %layer)
// CHECK: [[LAYERS:%.+]] = {{.*}} @llvm.nvvm.suq.array.size(i64 %dst)
// CHECK: icmp ult i32 %layer, [[LAYERS]]
// CHECK: [[WIDTH:%.+]] = {{.*}} @llvm.nvvm.suq.width(i64 %dst)
// CHECK: icmp ult i32 %x, [[WIDTH]]
// CHECK: br i1
// CHECK: sust.p.1d.array.v4i32.trap(i64 %dst, i32 %layer, i32 %x, i32 1065353216, i32 0, i32 0, i32 1073741824)
kernel void guarded(write_only image1d_array_t dst, int x, int layer) {
  write_imagef(dst, (int2)(x, layer), (float4)(1, 0, 0, 2));
}

// CHECK-DAG: !{ptr @choice, !"rdoimage", i32 1}
// CHECK-DAG: !{ptr @choice, !"sampler", i32 2}
// CHECK-DAG: !{ptr @both_ways, !"rdwrimage", i32 0}
// CHECK-DAG: !{ptr addrspace(1) @__sampler_12, !"sampler", i32 1}

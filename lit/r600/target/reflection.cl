// RUN: ocl-opt --target=r600 %s --reflect=%t.json -o %t.bc
// RUN: tr -d ' \n"' < %t.json | FileCheck %s
// RUN: llvm-dis < %t.bc | FileCheck %s --check-prefix=IR
// RUN: %llc-r600 < %t.bc | FileCheck %s --check-prefix=ASM

// CHECK: {version:1,target:r600,triple:r600-unknown-unknown,cpu:juniper,kernels:[{name:every,
// CHECK-SAME: {name:c,type:char,kind:value,size:1,bindings:[{what:value,where:parameter,index:0,offset:36,size:1}]}
// CHECK-SAME: {name:src,type:picture,base_type:image2d_t,kind:image,image_type:image2d_t,access:read_only,
// CHECK-SAME:   {what:texture,where:texture_slot,slot:2}
// CHECK-SAME:   {what:image_size,where:parameter,index:2,offset:44,size:12}
// CHECK-SAME:   {what:image_format,where:parameter,index:3,offset:56,size:8}
// CHECK-SAME: {name:s,type:sampler_t,kind:sampler,bindings:[{what:sampler,where:sampler_slot,slot:0},{what:sampler_bits,where:parameter,index:4,offset:64,size:4}]}
// CHECK-SAME: {name:pair,type:Pair,kind:value,size:32,{{.*}},bindings:[{what:value,where:parameter,index:5,offset:68,size:32}]}
// CHECK-SAME: {name:tile,type:float4*,kind:local,alignment:16,bindings:[{what:local_offset,where:parameter,index:6,offset:100,
// CHECK-SAME: {name:lut,type:int*,qualifiers:[restrict,const],kind:buffer,address_space:constant,
// CHECK-SAME: {name:dst,{{.*}}access:write_only,texel_types:[float],bindings:[{what:surface,where:rat_slot,slot:1}
// CHECK-SAME: literal_samplers:[{normalized:false,addressing:clamp,filter:linear,bindings:[{what:sampler,where:sampler_slot,slot:1}]}]
// CHECK-SAME: {what:work_dim,where:implicit,offset:132,size:4},{what:global_offset,where:implicit,offset:136,size:12}]
// CHECK-SAME: parameter_bytes:148,local_bytes:160,
// CHECK-SAME: work_group:{required_size:[8,4,1],size_hint:[2,2,2],vec_type_hint:uint4}
// IR: %s, [2 x <4 x i32>] %pair,
// The pair's scale at 84, the number of dimensions at 132, and the offset in x at 136.
// ASM-DAG: KC0[5].Y
// ASM-DAG: KC0[8].Y
// ASM-DAG: KC0[8].Z

typedef read_only image2d_t picture;
typedef struct { char tag; float4 scale; } Pair;

__attribute__((reqd_work_group_size(8, 4, 1), work_group_size_hint(2, 2, 2), vec_type_hint(uint4)))
kernel void every(char c, picture src, sampler_t s, Pair pair, local float4 *tile,
                constant int *restrict lut, write_only image3d_t dst) {
  const sampler_t border = CLK_ADDRESS_CLAMP | CLK_FILTER_LINEAR;
  local float own[40];
  own[c] = pair.scale.x;
  barrier(CLK_LOCAL_MEM_FENCE);
  int4 at = (int4)(get_global_id(0), get_work_dim(), 0, 0);
  write_imagef(dst, at, own[lut[0]] * read_imagef(src, border, (float2)(1)));
}

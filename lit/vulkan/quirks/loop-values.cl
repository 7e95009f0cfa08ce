// REQUIRES: swiftshader, vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan -cl-std=CL3.0 %s -o %t.spv --reflect=%t.json
// DEFINE: %{launch} = %t.spv in=11,1,12,1,1,13 out=zeros:4 --global 4 --local 4
// RUN: %{compile}
// RUN: %on-swiftshader %{launch} --kernel=search --expect out=11,12,12,13
// RUN: %on-swiftshader %{launch} --kernel=sum --expect out=24,15,13,14
// RUN: %run-vulkan %{launch} --kernel=sum --expect out=24,15,13,14

// RUN: %{compile} --disable-quirk=vulkan-loop-values
// RUN: %on-swiftshader %{launch} --kernel=search --expect out=0,0,0,13

kernel void search(global const int *in, global int *out) {
  uint i = get_local_id(0);
  int x;
  do
    x = in[i++];
  while (x < 10);
  out[get_local_id(0)] = x;
}

kernel void sum(global const int *in, global int *out) {
  float all = 0;
  for (uint i = get_local_id(0); i < 6; i += 2)
    all += in[i];
  out[get_local_id(0)] = all;
}

// Every work-item passes the barrier twice, but they leave the loop at different times.
// REQUIRES: vulkan-device
// DEFINE: %{run} = env LP_NATIVE_VECTOR_WIDTH=256 %run-vulkan %s --global 16 --local 16 out=zeros:16 \
// DEFINE:   --expect out=232,330,428,526,624,722,820,918,1016,1114,1212,1310,1408,1506,1604,1702
// RUN: %{run}
// RUN: %refused %{run} --compiler-flag=--disable-quirk=vulkan-idle-barriers

kernel void k(global uint *out) {
  local uint shared[16];
  int me = get_local_id(0);
  uint sum = 0;
  shared[me] = me + 1;
  for (int round = 0; round < 2 + me; round++) {
    if (round < 2)
      barrier(CLK_LOCAL_MEM_FENCE);
    sum += round < 2 ? 100 + shared[15 - me] : 100;
  }
  out[me] = sum;
}

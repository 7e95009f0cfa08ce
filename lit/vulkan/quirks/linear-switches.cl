// REQUIRES: vulkan-device
// DEFINE: %{compile} = ocl-opt --target=vulkan %s --reflect=%t.json
// RUN: %{compile} --emit=asm --device-slow-switches | not grep -w 'OpSwitch.* 900'
// RUN: %{compile} --emit=obj --device-slow-switches -o %t.spv
// RUN: %run-vulkan %t.spv --global 11 x=-5,0,1,2,3,4,5,7,8,900,6 --expect x=50,10,13,6,1,1,25,9,-8,0,-6

// RUN: %{compile} --emit=asm | grep -w 'OpSwitch.* 900'

// By its own estimate, RADV makes slower code of one switch.
// RUN: %{compile} --emit=obj --device-slow-switches --disable-quirk=vulkan-linear-switches -o %t.whole.spv
// RUN: %radv-cycles %t.whole.spv > %t.cycles && %radv-cycles %t.spv >> %t.cycles
// RUN: sort --check --unique --numeric-sort --reverse %t.cycles

kernel void k(global int *x) {
  int v = x[get_global_id(0)];
  switch (v) {
  case -5: v *= -10; break;
  case 0: v += 10; break;
  case 1: v += 8;
  case 2: v += 4; break;
  case 3: case 4: v /= 3; break;
  case 5: v *= v; break;
  case 7: v ^= 14; break;
  case 900: v %= 9; break;
  default: v = -v;
  }
  x[get_global_id(0)] = v;
}

// Finishes the addresses in the buffer of a module's variables. vulkan/lower/relocation.rs describes
// the buffer.

#define MARK 0x7e000000

static void replace(global uint *word, uint old, uint new) {
  __atomic_compare_exchange_n(word, &old, new, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

// Any number of work-items may do this at once, while others have finished and store new addresses.
void __ocl_relocate(ulong start) {
  global uint *words = (global uint *)start;
  uint count = __atomic_load_n(words, __ATOMIC_ACQUIRE);
  if (count == 0)
    return;
  global uint *entry = words + words[1] / 4;
#pragma nounroll
  for (uint i = 0; i < count; ++i, entry += 2) {
    global uint *site = words + entry[0] / 4;
    ulong address = start + (int)entry[1];
    if (__atomic_load_n(site + 1, __ATOMIC_ACQUIRE) == MARK) {
      replace(site, entry[1], address);
      replace(site + 1, MARK, address >> 32);
    }
  }
  __atomic_store_n(words, 0, __ATOMIC_RELEASE);
}

// What LLVM's static libraries take from a C library that is newer than the
// oldest one that the standalone build runs on, glibc 2.28.

#include <cstdint>
#include <random>

// The symbols are given by labels, because newer headers declare the names.
extern "C" {

// The C++ library may always assume that there are other threads.
char IsSingleThreaded __asm__("__libc_single_threaded") = 0;

// Only LLVM's timers ask how much memory is in use, and they leave out a zero.
struct HeapUse {
  size_t Fields[10];
};
HeapUse heapUse() __asm__("mallinfo2");
HeapUse heapUse() { return {}; }

uint32_t randomWord() __asm__("arc4random");
uint32_t randomWord() { return std::random_device()(); }
}

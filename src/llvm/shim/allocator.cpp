// Leads to the host's allocator.
//
// With RTLD_DEEPBIND, LLVM would take glibc's `free` even in a host that has
// replaced it, while glibc's own `strdup` takes the host's `malloc`. These
// functions come before glibc's in that case. In any other, nothing finds them.

#include <cstddef>
#include <dlfcn.h>

// The symbol is given by a label, because the system's headers declare the name.
#define FORWARD(Result, Name, Parameters, Arguments)                           \
  extern "C" Result Forward_##Name Parameters __asm__(#Name);                  \
  Result Forward_##Name Parameters {                                           \
    static auto *Host = reinterpret_cast<decltype(&Forward_##Name)>(           \
        dlsym(dlopen(nullptr, RTLD_LAZY), #Name));                             \
    return Host Arguments;                                                     \
  }

FORWARD(void *, malloc, (size_t Size), (Size))
FORWARD(void *, calloc, (size_t Count, size_t Size), (Count, Size))
FORWARD(void *, realloc, (void *Old, size_t Size), (Old, Size))
FORWARD(void, free, (void *Old), (Old))
FORWARD(void *, aligned_alloc, (size_t Align, size_t Size), (Align, Size))
FORWARD(int, posix_memalign, (void **New, size_t Align, size_t Size),
        (New, Align, Size))

// Replaces the C library's allocator by one whose blocks that library cannot free, nor it theirs.

#include <assert.h>
#include <stdint.h>
#include <string.h>

void *libc_memalign(size_t alignment, size_t size) __asm__("__libc_memalign");
void libc_free(void *block) __asm__("__libc_free");

typedef struct { void *start; size_t size, mark, zero; } Header;
#define MARK 0x600df00d

void *memalign(size_t alignment, size_t size) {
  size_t lead = alignment > sizeof(Header) ? alignment : sizeof(Header);
  char *start = libc_memalign(lead, lead + size);
  if (!start)
    return NULL;
  ((Header *)(start + lead))[-1] = (Header){start, size, MARK, 0};
  return start + lead;
}

size_t malloc_usable_size(void *block) { return block ? ((Header *)block)[-1].size : 0; }
void *malloc(size_t size) { return memalign(16, size); }
void *aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }
void *calloc(size_t count, size_t size) { return memset(memalign(16, count * size), 0, count * size); }

int posix_memalign(void **block, size_t alignment, size_t size) {
  return !(*block = memalign(alignment, size));
}

void free(void *block) {
  if (block) {
    assert(((Header *)block)[-1].mark == MARK);
    libc_free(((Header *)block)[-1].start);
  }
}

void *realloc(void *old, size_t size) {
  void *block = malloc(size);
  if (old)
    memcpy(block, old, malloc_usable_size(old) < size ? malloc_usable_size(old) : size);
  free(old);
  return block;
}

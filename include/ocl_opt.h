/* Compiles OpenCL C for R600, NVPTX, SPIR-V and Vulkan. Link with `pkg-config --libs ocl-opt`. */

#ifndef OCL_OPT_H
#define OCL_OPT_H

/* cbindgen made this file from src/capi.rs. */

#include <stddef.h>
#include <stdint.h>

// How a compile ended.
typedef enum ocl_opt_status {
  // There is code.
  OCL_OPT_OK = 0,
  // The sources or the options are wrong.
  OCL_OPT_BAD_INPUT = 1,
  // The target cannot do what the sources ask, or the compile exceeds a limit.
  OCL_OPT_UNSUPPORTED = 2,
  // A program or a file that the compiler needs is not installed.
  OCL_OPT_MISSING_TOOL = 3,
  // ocl-opt or LLVM is at fault.
  OCL_OPT_BUG = 4,
} ocl_opt_status;

// What a compile gives. No pointer in it is NULL. Later versions may add members at the end.
typedef struct ocl_opt_result {
  // Unless this is OCL_OPT_OK, the code and the reflection are empty.
  enum ocl_opt_status status;
  // PTX, SPIR-V or an R600 object. It is aligned for 32-bit words, and a null byte follows it.
  const uint8_t *code;
  // The bytes of the code, without that null byte.
  size_t code_length;
  // JSON that says what to bind for each kernel.
  const char *reflection;
  // Warnings and errors, with their places in the sources.
  const char *log;
} ocl_opt_result;

// A source or a header.
typedef struct ocl_opt_file {
  // Its name in messages and in #include, as UTF-8.
  const char *name;
  // Its text.
  const char *text;
  // The bytes of the text, or 0 if that ends with a null byte.
  size_t length;
} ocl_opt_file;

// The child process that does the work, so that a crash or a hang is only an error.
typedef struct ocl_opt_isolation {
  // The ocl-opt to run, of this library's version; NULL for the one that came in the same wheel
  // or archive, or else the one on the PATH.
  const char *program;
  // The time by the clock after which it is killed; 0 for a minute.
  uint64_t milliseconds;
  // The most memory that it may allocate; 0 for 4 GiB.
  uint64_t memory_bytes;
} ocl_opt_isolation;

// What to compile. Members that are not needed are zero.
typedef struct ocl_opt_program {
  // "r600", "nvcl", "cuda", "spirv" or "vulkan".
  const char *target;
  // The text that clBuildProgram takes, as UTF-8. It may include ocl-opt's flags that describe
  // the device or the output, such as -mcpu=sm_80.
  const char *options;
  // These are compiled apart, and then linked.
  const struct ocl_opt_file *sources;
  // How many sources there are.
  size_t source_count;
  // Every source can include these.
  const struct ocl_opt_file *headers;
  // How many headers there are.
  size_t header_count;
  // NULL to work in this process.
  const struct ocl_opt_isolation *isolation;
} ocl_opt_program;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Compiles OpenCL C. The result is never NULL; give it to ocl_opt_free.
//
// Any number of threads may call this at once. It installs no signal handler and prints nothing.
//
// # Safety
// Each pointer is NULL or valid, and stays so until the call returns.
struct ocl_opt_result *ocl_opt_compile(const struct ocl_opt_program *program);

// Frees a result, and all that it points to.
//
// # Safety
// The result is NULL, or comes from ocl_opt_compile and has not been freed.
void ocl_opt_free(struct ocl_opt_result *result);

// The library's version, such as "0.2.0".
const char *ocl_opt_version(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* OCL_OPT_H */

/* ocl-opt's stand-in for clspv's library, under the names that clspv's callers use. Link with
 * `pkg-config --libs ocl-opt`. The options are those of ocl-clspv. */

#ifndef OCL_OPT_CLSPV_COMPILER_H
#define OCL_OPT_CLSPV_COMPILER_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef enum ClspvError {
  CLSPV_SUCCESS,
  CLSPV_OUT_OF_HOST_MEM,
  CLSPV_INVALID_ARG,
  CLSPV_ERROR
} ClspvError;

#ifdef __cplusplus
extern "C" {
#endif

/* Compiles and links `count` programs, which are OpenCL C unless the options say `-x ir`. A program
 * ends with a null byte if its size is 0, or if `sizes` is NULL.
 *
 * `log` may be NULL, and `*log` becomes NULL if there is nothing to say. Give `*binary` and `*log` to
 * clspvFreeOutputBuildObjs, also after a failure. Any number of threads may call this at once. */
ClspvError clspvCompileFromSourcesString(size_t count, const size_t *sizes, const char **programs,
                                         const char *options, char **binary, size_t *binary_size,
                                         char **log);

static inline void clspvFreeOutputBuildObjs(char *binary, char *log) {
  free(binary);
  free(log);
}

#ifdef __cplusplus
}

#include <cstring>
#include <string>
#include <vector>

namespace clspv {

/* The same for C++. It returns 0 if there is code. */
inline int CompileFromSourcesString(const std::vector<std::string> &programs,
                                    const std::string &options, std::vector<uint32_t> *words,
                                    std::string *messages) {
  std::vector<const char *> starts;
  std::vector<size_t> sizes;
  for (const std::string &program : programs) {
    starts.push_back(program.c_str());
    sizes.push_back(program.size());
  }
  char *binary = nullptr, *log = nullptr;
  size_t size = 0;
  ClspvError status = clspvCompileFromSourcesString(programs.size(), sizes.data(), starts.data(),
                                                    options.c_str(), &binary, &size, &log);
  words->assign((size + 3) / 4, 0);
  if (binary)
    std::memcpy(words->data(), binary, size);
  if (messages)
    *messages = log ? log : "";
  clspvFreeOutputBuildObjs(binary, log);
  return status == CLSPV_SUCCESS ? 0 : -1;
}

/* The second argument has no meaning. */
inline int CompileFromSourceString(const std::string &program, const std::string &,
                                   const std::string &options, std::vector<uint32_t> *words,
                                   std::string *messages = nullptr) {
  return CompileFromSourcesString({program}, options, words, messages);
}

} // namespace clspv
#endif

#endif

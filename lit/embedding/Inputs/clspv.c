/* A caller that knows only clspv's header. It writes the shader to standard output. */

#include <stdio.h>

#include "clspv/Compiler.h"

int main(int count, char **arguments) {
  const char *programs[] = {"int twice(int x) { return 2 * x; }",
                            "int twice(int); kernel void k(global int *p) { *p = twice(GAIN); }"};
  char *binary = NULL, *log = NULL;
  size_t size = 0;
  ClspvError status = clspvCompileFromSourcesString(2, NULL, programs, count > 1 ? arguments[1] : "",
                                                    &binary, &size, &log);
  if (log)
    (void)fputs(log, stderr);
  if (status == CLSPV_SUCCESS)
    (void)fwrite(binary, 1, size, stdout);
  clspvFreeOutputBuildObjs(binary, log);
  return (int)status;
}

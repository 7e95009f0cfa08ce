#include "gain.h"

kernel void brighten(read_only image2d_t src, write_only image2d_t dst) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(dst, at, GAIN * read_imagef(src, at));
}

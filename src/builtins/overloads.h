// Macros that define a built-in for every vector width and address space.

#define WIDTHS(DEFINE, ...)                                                                        \
  DEFINE(2, x, y, __VA_ARGS__) DEFINE(3, xy, z, __VA_ARGS__) DEFINE(4, lo, hi, __VA_ARGS__)        \
  DEFINE(8, lo, hi, __VA_ARGS__) DEFINE(16, lo, hi, __VA_ARGS__)
#define UNARY_LANES(n, first, second, type, name)                                                  \
  BUILTIN type##n name(type##n a) { return (type##n)(name(a.first), name(a.second)); }
#define EACH_LANE(n, first, second, name)                                                          \
  BUILTIN float##n name(float##n a, float##n b) {                                                  \
    return (float##n)(name(a.first, b.first), name(a.second, b.second));                           \
  }
#define WITH_INTEGER_LANES(n, first, second, type, name)                                           \
  BUILTIN type##n name(type##n a, int##n b) {                                                      \
    return (type##n)(name(a.first, b.first), name(a.second, b.second));                            \
  }
#define TERNARY_LANES(n, first, second, type, name)                                                \
  BUILTIN type##n name(type##n a, type##n b, type##n c) {                                          \
    return (type##n)(name(a.first, b.first, c.first), name(a.second, b.second, c.second));         \
  }

// The other targets have no generic space, or mangle its pointers as private ones.
#ifdef __SPIRV__
#define SHARED_SPACES(DEFINE, ...)                                                                 \
  DEFINE(global, __VA_ARGS__) DEFINE(local, __VA_ARGS__) DEFINE(generic, __VA_ARGS__)
#else
#define SHARED_SPACES(DEFINE, ...) DEFINE(global, __VA_ARGS__) DEFINE(local, __VA_ARGS__)
#endif

// A target without doubles refuses even a literal of that type.
#define LITERAL_float(x) x##f
#define LITERAL_double(x) x

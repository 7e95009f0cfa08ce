// Every access to one type of image with one type of texel. The macros say which:
//   IMAGE, LANES (of a coordinate), T (the built-ins' suffix), DIMENSIONS, and ARRAY, BUFFER, DEPTH.
// Results go out as 32-bit words.

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define AS_WORDS(x) as_uint4(x)
#define READ(...) AS_WORDS(JOIN(read_image, T)(__VA_ARGS__))
#define WRITE(image, at, words) JOIN(write_image, T)(image, at, JOIN(as_, TEXEL)(words))

// PoCL has neither half texels nor depth images, so the reference does what they are defined as.
#if defined(HALF) && defined(REFERENCE)
float4 through_half(float4 x) {
  ushort4 bits;
  vstore_half4(x, 0, (half *)&bits);
  return vload_half4(0, (half *)&bits);
}
#undef READ
#undef WRITE
#define READ(...) AS_WORDS(through_half(read_imagef(__VA_ARGS__)))
#define WRITE(image, at, words) write_imagef(image, at, through_half(as_float4(words)))
#elif defined(HALF)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#undef READ
#undef WRITE
#define READ(...) AS_WORDS(convert_float4(read_imageh(__VA_ARGS__)))
#define WRITE(image, at, words) write_imageh(image, at, convert_half4(as_float4(words)))
#elif defined(DEPTH)
#undef AS_WORDS
#ifdef REFERENCE
#define AS_WORDS(texel) (uint4)(as_uint(texel.x))
#else
#define AS_WORDS(texel) (uint4)(as_uint(texel))
#undef WRITE
#define WRITE(image, at, words) write_imagef(image, at, as_float(words.x))
#endif
#endif

#if LANES == 1
#define COORDINATE(v) (v).x
#elif LANES == 2
#define COORDINATE(v) (v).xy
#else
#define COORDINATE(v) (v)
#endif
#define ID get_global_id(0)
#define INTS COORDINATE(as_int4(at[ID]))
#define FLOATS COORDINATE(at[ID])

#ifdef READ_WRITE

// Each texel moves to the buffer, and the buffer's takes its place.
kernel void exchange(read_write IMAGE image, global float4 *at, global uint4 *words) {
  uint4 old = READ(image, INTS);
  WRITE(image, INTS, words[ID]);
  words[ID] = old;
}

#else

kernel void unsampled(read_only IMAGE image, global float4 *at, global uint4 *out) {
  out[ID] = READ(image, INTS);
}

#ifndef BUFFER
kernel void argument(read_only IMAGE image, global float4 *at, global uint4 *out, int has_floats,
                     sampler_t sampler) {
  out[ID] = has_floats ? READ(image, sampler, FLOATS) : READ(image, sampler, INTS);
}

kernel void literal(read_only IMAGE image, global float4 *at, global uint4 *out, int has_floats,
                    int bits) {
#define MODE(mode)                                                                                 \
  if (bits == (mode)) {                                                                            \
    const sampler_t sampler = mode;                                                                \
    out[ID] = has_floats ? READ(image, sampler, FLOATS) : READ(image, sampler, INTS);              \
  }
#define FILTERS(mode) MODE(mode | CLK_FILTER_NEAREST) MODE(mode | CLK_FILTER_LINEAR)
#define ANY_COORDINATES(mode) FILTERS(mode) FILTERS(mode | CLK_NORMALIZED_COORDS_TRUE)
  ANY_COORDINATES(CLK_ADDRESS_NONE)
  ANY_COORDINATES(CLK_ADDRESS_CLAMP_TO_EDGE)
  ANY_COORDINATES(CLK_ADDRESS_CLAMP)
  FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT)
  FILTERS(CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_MIRRORED_REPEAT)
}
#endif

kernel void write(write_only IMAGE image, global float4 *at, global uint4 *words) {
  WRITE(image, INTS, words[ID]);
}

#if DIMENSIONS == 3
#define SIZES(image) get_image_height(image), get_image_depth(image), get_image_dim(image).zyx
#elif DIMENSIONS == 2
#define SIZES(image) get_image_height(image), LAYERS(image), get_image_dim(image).yx, 0
#else
#define SIZES(image) 0, LAYERS(image), 0, 0, 0
#endif
#ifdef ARRAY
#define LAYERS(image) (int)get_image_array_size(image)
#else
#define LAYERS(image) 0
#endif
#if defined(DEPTH) && defined(REFERENCE)
#define get_image_channel_order(image) 0x10BD
#endif
#define ALL(image)                                                                                 \
  (int8)(get_image_width(image), SIZES(image), get_image_channel_order(image),                     \
         get_image_channel_data_type(image))

kernel void query(read_only IMAGE a, write_only IMAGE b, global int8 *out) {
  out[0] = ALL(a);
  out[1] = ALL(b);
}

#endif

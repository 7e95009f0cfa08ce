// The arithmetic that our functions of floats share.

#pragma once

// a * b + c, rounded once or twice, whichever is faster.
static float multiply_add(float a, float b, float c) {
#pragma clang fp contract(on)
  return a * b + c;
}

// The device's own division, with no guard against a huge divisor.
static float rough_quotient(float a, float b) {
#pragma clang fp reciprocal(on)
  return a / b;
}

// A polynomial, from its constant term up.
#define HORNER(x, ...)                                                                             \
  ({                                                                                               \
    const float terms[] = {__VA_ARGS__};                                                           \
    int last = sizeof(terms) / sizeof(float) - 1;                                                  \
    float sum = terms[last];                                                                       \
    _Pragma("unroll") for (int k = last - 1; k >= 0; --k) sum = multiply_add(sum, x, terms[k]);    \
    sum;                                                                                           \
  })

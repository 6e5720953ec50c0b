/* The steps of an epilogue, each in place on a line of floats. */
#pragma once
#include "base/base.h"

/* `mask`, if not NULL, gets a bit for each element that was positive, the first element's lowest. */
void relu_forward(size_t count, float *x, uint8_t *mask);
void relu_backward(size_t count, float *gradient, const uint8_t *mask);

/* The form of GELU with tanh. */
void gelu_forward(size_t count, float *x);
void gelu_backward(size_t count, float *gradient, const float *input);

/* Raises `largest`, the bits of a float, to the largest magnitude. Thread-safe. */
void track_largest(size_t count, const float *x, _Atomic uint32_t *largest);

/* One-dimensional transforms of a few lines at once, which is all that we ask of FFTW. */
#pragma once
#include "base/base.h"

typedef enum { FFT_FORWARD, FFT_INVERSE, FFT_FROM_REAL, FFT_TO_REAL } FftKind;

enum { LINES_ALIGNMENT = 16 }; /* Of the first element, on both sides. */

/* In elements of its own side. */
typedef struct {
    int64_t stride; /* From one element of a line to the next. */
    int64_t step;   /* From one line to the next. */
} Spacing;

/* Compared as bytes, so it has no padding. */
typedef struct {
    int64_t length, count;
    Spacing in, out;
    FftKind kind;
    uint16_t parts; /* How many workers share each call. */
    bool is_double, in_place;
} LinesShape;

typedef struct Lines Lines;

/* To be called on one of the program's threads before any other, as the program may use FFTW too. */
void lines_start(void);

/* Plans that are not in use are kept for a while, for any thread. NULL, with a message, if none can be made. */
Lines *lines_acquire(const LinesShape *shape);
void lines_release(Lines *lines);

/* Leaves the input as it was, unless that is the output. Several threads may run one plan at once. */
void lines_run(const Lines *lines, void *in, void *out);

/* The parameter of cuFFT's kernels: a transform of many lines. Host and device code share this header. */
#pragma once
#include "libs/common/factor.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    MOST_LOOPS = 9,
    POINTS = 16,     /* Of a thread, in a line whose length is a power of two. */
    FEW_POINTS = 4,  /* The same in a line so short that its threads would not fill a sector of memory. */
    LINE_BYTES = 32, /* Of shared memory, for where a line of another length lies. */
    THREADS = 256,
    MOST_THREADS_SINGLE = 1024, /* Registers allow no more. */
    MOST_THREADS_DOUBLE = 512,
};

enum { IN, OUT, TWIST }; /* The offsets that a line has. */

typedef struct {
    void *data;
    cudaDataType type;
    int64_t step; /* In elements, along a line. */
    bool across;  /* Neighbouring lines are closer than neighbouring elements. */
    bool halved;  /* It is the spectrum of a real line, of which only the first n / 2 + 1 elements are there. */
} Side;

typedef struct {
    uint64_t count;
    int64_t strides[TWIST + 1];
} Loop;

typedef struct {
    int64_t n;
    bool inverse;
    Side in, out;
    int loop_count;
    Loop loops[MOST_LOOPS]; /* Over the lines; the first runs fastest. */
    uint64_t lines;

    /* Element k of a result is turned by k * twist * turn half circles, unless this is 0. */
    double turn;

    /* A real line of 2 n elements is taken for a complex one of n. Its spectrum, of n + 1 elements, is the output of a
     * forward transform and the input of an inverse one. */
    bool folds;

    /* For copying: the length of Bluestein's chirp or 0, and how many elements of a line there are before zeros. */
    int64_t chirp, filled;

    unsigned block_lines, pitch; /* The lines of a block, and the elements of shared memory from one to the next. */
    uint64_t radices;            /* Unless n is a power of two: a byte for each stage, from the lowest. */
} Pass;

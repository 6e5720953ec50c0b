/* Copies and fills of up to three dimensions, shared among the workers when they are large. */
#pragma once
#include "cpu/workers.h"

typedef struct {
    Task task;
    char *to;
    const char *from;            /* NULL for a fill. */
    size_t width, height, depth; /* Bytes, rows and slices; 1 where a dimension is unused. */
    size_t to_pitch, to_slice;   /* Bytes from one row, and from one slice, to the next. */
    size_t from_pitch, from_slice;
    uint32_t pattern; /* A fill's value, repeated to 32 bits. Each row starts with its first byte. */
} Transfer;

/* Fills in `task`, all but `done`, for workers_submit. */
void transfer_prepare(Transfer *transfer);

/* Does it now: on this thread alone if it is small, and otherwise as workers_run does. */
void transfer_run(Transfer *transfer);

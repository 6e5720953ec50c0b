/* A batch of transforms. */
#pragma once
#include "libs/common/call.h"

enum { MAX_RANK = 3, MAX_AXES = MAX_RANK + 1 };

/* Where the elements of one side lie, as cufftPlanMany says it. */
typedef struct {
    cudaDataType type;
    bool packed; /* Then the rest is not used. */
    int64_t embed[MAX_RANK], stride, distance;
} Layout;

/* All sizes are positive, and at least one side is complex. */
typedef struct {
    int rank;
    int64_t n[MAX_RANK], batch;
    Layout in, out;
} Transform;

/* One side of a transform, in memory. Axis 0 runs over the batch, and the axes past the rank have one element. */
typedef struct {
    char *start;
    cudaDataType type;
    int64_t count[MAX_AXES], stride[MAX_AXES];
} Array;

Array transform_array(const Transform *transform, const Layout *side, void *start, bool in_place);

/* Bytes from the first element to the end of the last. */
size_t array_size(const Array *array);

/* Whether, in place, each row's output covers no other row's input. Rows run along the axis `last`. */
bool rows_coincide(int last, const Array *in, const Array *out);

/* `inverse` matters only if both sides are complex. */
CUresult transform_launch(Call *call, const Transform *transform, Array in, Array out, bool inverse);

/* What that does where kernels are the executor (gpu/). `last` is the rank. */
CUresult transform_queue(CUstream stream, int last, Array in, Array out, bool inverse);

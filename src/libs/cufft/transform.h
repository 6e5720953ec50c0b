/* A batch of transforms on the CPU device. */
#pragma once
#include "libs/common/call.h"

enum { MAX_RANK = 3 };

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

/* `inverse` matters only if both sides are complex. */
CUresult transform_launch(Call *call, const Transform *transform, void *in, void *out, bool inverse);

/* Tensors of small random integers in random layouts, so that sums are exact in any order. */
#pragma once
#include "base/base.h"
#include "unit.h"

#include <cudnn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert_int_equal(call, 0)

enum { RANK = 5 };
typedef enum { PLANAR, CHANNELS_LAST, WITH_GAPS } Layout;

/* Axes beyond the descriptor's have size 1. */
typedef struct {
    cudnnTensorDescriptor_t desc;
    cudnnDataType_t type;
    int size[RANK], stride[RANK], count;
    void *data;
} Array;

typedef struct {
    int at[RANK];
} Index;

static cudnnHandle_t handle;
static uint64_t seed = 1;

static inline int between(int low, int high)
{
    seed = seed * 6364136223846793005 + 1442695040888963407;
    return low + (int)((seed >> 33) % (high - low + 1));
}

static inline Index index_of(const Array *a, int flat)
{
    Index index;
    for (int axis = RANK - 1; axis >= 0; flat /= a->size[axis--])
        index.at[axis] = flat % a->size[axis];
    return index;
}

/* An axis of size 1 is repeated. */
static inline int place_of(const Array *a, Index index, bool in_memory)
{
    int place = 0;
    for (int axis = 0; axis < RANK; axis++) {
        int at = a->size[axis] > 1 ? index.at[axis] : 0;
        place = in_memory ? place + at * a->stride[axis] : place * a->size[axis] + at;
    }
    return place;
}

static inline double get(const Array *a, Index index)
{
    int place = place_of(a, index, true);
    return a->type == CUDNN_DATA_DOUBLE ? ((double *)a->data)[place]
           : a->type == CUDNN_DATA_INT8 ? ((int8_t *)a->data)[place]
                                        : ((float *)a->data)[place];
}

static inline void put(const Array *a, Index index, double value)
{
    int place = place_of(a, index, true);
    if (a->type == CUDNN_DATA_DOUBLE)
        ((double *)a->data)[place] = value;
    else if (a->type == CUDNN_DATA_INT8)
        ((int8_t *)a->data)[place] = (int8_t)value;
    else
        ((float *)a->data)[place] = (float)value;
}

static inline Array array_new(cudnnDataType_t type, Layout layout, int rank, const int *size)
{
    Array a = {.type = type, .count = 1};
    int extent = layout == CHANNELS_LAST ? size[1] : 1;
    for (int axis = RANK - 1; axis >= 0; axis--) {
        bool innermost = layout == CHANNELS_LAST && axis == 1;
        a.size[axis] = axis < rank ? size[axis] : 1;
        a.stride[axis] = innermost ? 1 : extent;
        a.count *= a.size[axis];
        extent *= innermost ? 1 : a.size[axis] + (layout == WITH_GAPS && axis < rank);
    }
    OK(cudnnCreateTensorDescriptor(&a.desc));
    OK(cudnnSetTensorNdDescriptor(a.desc, type, rank, a.size, a.stride));
    OK(cudaMallocManaged(&a.data, extent * sizeof(double), cudaMemAttachGlobal));
    for (int i = 0; i < a.count; i++)
        put(&a, index_of(&a, i), between(-3, 3));
    return a;
}

static inline void arrays_free(Array *const *arrays)
{
    for (; *arrays; arrays++) {
        OK(cudnnDestroyTensorDescriptor((*arrays)->desc));
        OK(cudaFree((*arrays)->data));
    }
}
#define FREE(...) arrays_free((Array *[]){__VA_ARGS__, NULL})

/* The elements times `scale`, in the order of index_of. */
static inline double *values_of(const Array *a, double scale)
{
    double *values = malloc(a->count * sizeof *values);
    for (int i = 0; i < a->count; i++)
        values[i] = scale * get(a, index_of(a, i));
    return values;
}

/* Frees `wanted`. */
static inline void expect(const Array *a, double *wanted, double tolerance)
{
    OK(cudaDeviceSynchronize());
    for (int i = 0; i < a->count; i++) {
        double got = get(a, index_of(a, i));
        if (!(fabs(got - wanted[i]) <= tolerance * MAX(1, fabs(wanted[i]))))
            fail_msg("element %d of %dx%dx%dx%dx%d is %.17g, not %.17g", i, a->size[0], a->size[1], a->size[2],
                     a->size[3], a->size[4], got, wanted[i]);
    }
    free(wanted);
}

#define FACTOR(type, value) ((type) == CUDNN_DATA_DOUBLE ? (void *)&(double){value} : (void *)&(float){value})

static inline int create_handle(void **state)
{
    (void)state;
    return cudnnCreate(&handle);
}

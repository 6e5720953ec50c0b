/* A library call on the CPU device: a function that runs in stream order, or is captured into a graph.
 *
 *     Call call = {"cublasSscal", handle->stream};
 *     call_updates(&call, span(x, n * sizeof *x));
 *     return call_run(&call, scale, &arguments, sizeof arguments);
 *
 * The function runs later, and once for each launch of a graph. So its arguments hold by value all that it needs of
 * descriptors and host memory, and it allocates and frees its own temporaries. It may not call CUDA. */
#pragma once
#include "abi/driver.h"
#include "libs/common/elements.h"

enum { CALL_MAX_RANGES = 16 };

typedef struct {
    const char *name; /* Static. */
    CUstream stream;
    bool waits;  /* For a result in host memory: call_run returns when it is there, and fails under capture. */
    bool blocks; /* It may wait for other streams or processes, so it takes a thread of its own and not a worker. */
    size_t range_count;
    HeddleRange ranges[CALL_MAX_RANGES];
} Call;

static inline HeddleRange span(const void *start, size_t size) { return (HeddleRange){.start = start, .size = size}; }

/* A matrix in column order, whose columns are `leading` elements apart. A strided vector is one row. */
static inline HeddleRange matrix_span(const void *start, size_t rows, size_t columns, size_t leading, size_t element)
{
    return (HeddleRange){
        .start = start, .size = columns ? rows * element : 0, .rows = columns, .pitch = leading * element};
}

/* These tell the tools what a call touches. Null and empty ranges are left out. */
void call_reads(Call *call, HeddleRange range);
void call_writes(Call *call, HeddleRange range);
void call_updates(Call *call, HeddleRange range);

/* Has one worker call `run` with a copy of the arguments. For more workers, `run` uses call_in_parallel. On a GPU
 * it fails, and names the call. */
CUresult call_run(const Call *call, void (*run)(const void *arguments), const void *arguments, size_t size);

/* An input such as alpha, in either pointer mode. */
typedef struct {
    const void *pointer; /* Read when the call runs; or NULL, and then `value` holds. */
    cudaDataType type;
    Number value;
} Scalar;

static inline Scalar scalar_of(Number value) { return (Scalar){.value = value}; }
static inline Number scalar_value(Scalar s) { return s.pointer ? element_load(s.pointer, s.type) : s.value; }

/* Whether what `factor` multiplies may be read. */
static inline bool may_count(Scalar factor) { return factor.pointer || factor.value != 0; }

/* Reads a host scalar now, and leaves a device scalar for scalar_value. `pointer` is not NULL. */
Scalar call_scalar(Call *call, const void *pointer, cudaDataType type, bool on_device);

/* ---- For use while a call runs ---- */

unsigned call_workers(void);

/* Calls `run` for each item below `count`, on all workers, and returns after the last. It may be nested. */
void call_in_parallel(size_t count, void (*run)(const void *context, size_t item), const void *context);

/* How many items to make of so many multiply-adds: 1 unless sharing them pays, and at most call_workers. */
size_t call_parts(double operations);

/* Where part `part` of `parts` begins when `count` things are shared out in whole units. It ends where the next begins.
 */
static inline size_t part_start(size_t count, size_t part, size_t parts, size_t unit)
{
    return MIN(divide_up(count, unit) * part / parts * unit, count);
}

/* Aligned memory to give to `free`. A running call has nobody to return an error to, so a failure here also says why
 * and makes this library's next call_run fail. */
void *call_allocate(size_t count, size_t size);

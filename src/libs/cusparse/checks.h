/* What cuSPARSE's entry points share: handles, checks of arguments, and the way to a task. */
#pragma once
#include "libs/cusparse/status.h"
#include "libs/cusparse/tasks.h"

typedef struct cusparseContext {
    cudaStream_t stream;
    cusparsePointerMode_t pointer_mode;
} Handle;

typedef struct cusparseMatDescr {
    cusparseMatrixType_t type;
    cusparseFillMode_t fill;
    cusparseDiagType_t diagonal;
    cusparseIndexBase_t base;
} Layout;

static inline bool is_precision(cudaDataType type) { return element_size(type) && element_precision(type) == type; }

/* For the enumerations that have just the values 0 and 1. */
static inline bool is_flag(unsigned value) { return value <= 1; }

/* Whether every array that is not empty has an address. */
bool sparse_is_set(const Sparse *a);
static inline bool dense_is_set(const Dense *a) { return a->values || !a->rows || !a->columns; }

/* Whether a product of the types a and b may be computed in `compute` and stored as c. */
bool types_multiply(cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType compute);

/* Bare arrays as a matrix. With blocks, `rows` and `columns` count those. */
typedef struct {
    const Layout *layout;
    int64_t rows, columns, nnz;
    const void *values;
    const int *offsets, *indices;
    cudaDataType type;
    cusparseDirection_t direction;
    int block_rows, block_columns;
} Arrays;

#define CSR_ARRAYS(...) ((Arrays){__VA_ARGS__, CUSPARSE_DIRECTION_ROW, 1, 1})
#define BSR_ARRAYS(...) ((Arrays){__VA_ARGS__})

/* Checks all but the addresses. */
Status describe_arrays(const char *name, Arrays arrays, Sparse *a);

/* The same for the many routines that take only CUSPARSE_MATRIX_TYPE_GENERAL. */
Status describe_general(const char *name, Arrays arrays, Sparse *a);

/* Gives `*object` a copy of `initial`, to be given to `free`. */
Status create_object(const char *name, void *object, const void *initial, size_t size);

/* A step that needs no buffer still asks for a small one: cudaMalloc(0) gives NULL, which to some steps is a query. */
enum { TOKEN_BYTES = 16 };
Status ask_for_token(const char *name, const Handle *handle, size_t *bytes);
Status ask_for_int_token(const char *name, const Handle *handle, int *bytes);

/* ---- Making a task ---- */

typedef void Access(Call *call, HeddleRange range); /* call_reads, call_writes or call_updates. */

static inline Call call_on(const char *name, const Handle *handle)
{
    return (Call){.name = name, .stream = handle->stream};
}
void touch_sparse(Call *call, const Sparse *a, Access *indices, Access *values);
void touch_dense(Call *call, const Dense *a, Access *access);
Scalar take_scalar(Call *call, const Handle *handle, const void *pointer, cudaDataType type);

/* For a result that is in host or device memory, as the pointer mode says. A graph writes either at each launch. */
void give_result(Call *call, const Handle *handle, void *result, size_t size);

Status submit(const Call *call, void (*run)(const void *task), const void *task, size_t size);
#define SUBMIT(call, run, task) submit(&(call), run, &(task), sizeof(task))

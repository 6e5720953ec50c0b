/* Views of column-major matrices in any of the four precisions, and the temporaries of a running routine. */
#pragma once
#include "libs/common/call.h"

typedef enum { UNUSED, READ, WRITTEN, UPDATED } Access;

typedef struct {
    void *data;
    int64_t rows, columns, leading;
    cudaDataType type; /* For pivots, CUDA_R_32I or CUDA_R_64I. */
    /* The rest describes an argument of a call. */
    Access access;
    bool indirect;  /* `data` is an array of pointers, one for each member of the batch... */
    int64_t stride; /* ...or they are this many elements apart. */
} Matrix;

static inline Matrix matrix(cudaDataType type, const void *data, int64_t rows, int64_t columns, int64_t leading)
{
    return (Matrix){.data = (void *)data, .rows = rows, .columns = columns, .leading = leading, .type = type};
}

static inline Matrix vector(cudaDataType type, const void *data, int64_t count)
{
    return matrix(type, data, count, 1, MAX(count, 1));
}

static inline size_t matrix_element_size(Matrix m) { return m.type == CUDA_R_64I ? 8 : element_size(m.type); }
static inline int64_t matrix_diagonal(Matrix m) { return MIN(m.rows, m.columns); }

static inline void *matrix_at(Matrix m, int64_t i, int64_t j)
{
    return (char *)m.data + (i + j * m.leading) * (int64_t)matrix_element_size(m);
}

static inline Number matrix_get(Matrix m, int64_t i, int64_t j) { return element_load(matrix_at(m, i, j), m.type); }
static inline void matrix_set(Matrix m, int64_t i, int64_t j, Number x)
{
    element_store(matrix_at(m, i, j), m.type, x);
}

static inline Matrix matrix_block(Matrix m, int64_t i, int64_t j, int64_t rows, int64_t columns)
{
    return matrix(m.type, matrix_at(m, i, j), rows, columns, m.leading);
}

static inline Matrix matrix_rows(Matrix m, int64_t i, int64_t count) { return matrix_block(m, i, 0, count, m.columns); }
static inline Matrix matrix_columns(Matrix m, int64_t j, int64_t count) { return matrix_block(m, 0, j, m.rows, count); }

/* These fill `to` from the top left corner of `from`, or of its conjugate transpose. */
void matrix_copy(Matrix to, Matrix from);
void matrix_copy_adjoint(Matrix to, Matrix from);

/* What a routine allocates, to be freed in one go. Start from zero. */
typedef struct {
    void *blocks[16];
    size_t count;
    bool failed; /* Then some data is NULL; check before using any. */
} Scratch;

/* The `info` of a routine whose scratch failed. */
enum { INFO_NO_MEMORY = -1010 };

Matrix scratch_matrix(Scratch *scratch, cudaDataType type, int64_t rows, int64_t columns);
Matrix scratch_copy(Scratch *scratch, Matrix from);
void scratch_free(Scratch *scratch);

static inline void *scratch_array(Scratch *scratch, cudaDataType type, int64_t count)
{
    return scratch_matrix(scratch, type, count, 1).data;
}

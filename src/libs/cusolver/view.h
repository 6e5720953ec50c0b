/* Column-major matrices with their sizes, as LAPACK takes them, and the temporaries of a running routine. */
#pragma once
#include "libs/common/fortran.h"
#include "libs/common/matrix.h"

typedef enum { UNUSED, READ, WRITTEN, UPDATED } Access;

typedef struct {
    void *data;
    int64_t rows, columns, leading;
    cudaDataType type; /* For pivots, CUDA_R_32I or CUDA_R_64I. */
    /* The rest describes an argument of a call. */
    Access access;
    bool indirect;  /* `data` is an array of pointers, one for each member of the batch... */
    int64_t stride; /* ...or they are this many elements apart. */
} View;

static inline View matrix(cudaDataType type, const void *data, int64_t rows, int64_t columns, int64_t leading)
{
    return (View){.data = (void *)data, .rows = rows, .columns = columns, .leading = leading, .type = type};
}

static inline View vector(cudaDataType type, const void *data, int64_t count)
{
    return matrix(type, data, count, 1, MAX(count, 1));
}

static inline size_t view_element_size(View m) { return m.type == CUDA_R_64I ? 8 : element_size(m.type); }
static inline int64_t view_diagonal(View m) { return MIN(m.rows, m.columns); }

static inline void *view_at(View m, int64_t i, int64_t j)
{
    return (char *)m.data + (i + j * m.leading) * (int64_t)view_element_size(m);
}

static inline Number view_get(View m, int64_t i, int64_t j) { return element_load(view_at(m, i, j), m.type); }
static inline void view_set(View m, int64_t i, int64_t j, Number x) { element_store(view_at(m, i, j), m.type, x); }

static inline View view_block(View m, int64_t i, int64_t j, int64_t rows, int64_t columns)
{
    return matrix(m.type, view_at(m, i, j), rows, columns, m.leading);
}

static inline View view_rows(View m, int64_t i, int64_t count) { return view_block(m, i, 0, count, m.columns); }
static inline View view_columns(View m, int64_t j, int64_t count) { return view_block(m, 0, j, m.rows, count); }

/* The view under one of LAPACK's letters for an operation. */
static inline Matrix view_under(char op, View m)
{
    Matrix plain = matrix_of(m.data, m.type, m.leading);
    plain.conjugate = op == 'C';
    return op == 'N' ? plain : matrix_transposed(plain);
}

/* As arguments of FORTRAN. */
#define SHAPE(m) INT((m).rows), INT((m).columns)
#define MATRIX(m) (m).data, INT(MAX((m).leading, 1))

/* These fill `to` from the top left corner of `from`, or of its conjugate transpose. */
void view_copy(View to, View from);
void view_copy_adjoint(View to, View from);

/* What a routine allocates, to be freed in one go. Start from zero. */
typedef struct {
    void *blocks[16];
    size_t count;
    bool failed; /* Then some data is NULL; check before using any. */
} Scratch;

View scratch_matrix(Scratch *scratch, cudaDataType type, int64_t rows, int64_t columns);
View scratch_copy(Scratch *scratch, View from);
void scratch_free(Scratch *scratch);

static inline void *scratch_array(Scratch *scratch, cudaDataType type, int64_t count)
{
    return scratch_matrix(scratch, type, count, 1).data;
}

/* Making, reading and changing the descriptors of the generic API. */
#include "libs/cusparse/checks.h"

#include <stdlib.h>
#include <string.h>

static Status check_indices(const char *name, Indices indices, int64_t largest)
{
    SUPPORT(indices.type != CUSPARSE_INDEX_16U, "16-bit indices");
    REQUIRE(indices.type == CUSPARSE_INDEX_32I || indices.type == CUSPARSE_INDEX_64I);
    REQUIRE(is_wide(indices) || largest <= INT32_MAX);
    return CUSPARSE_STATUS_SUCCESS;
}

static Status create_sparse_vector(const char *name, void *vector, SparseVector x)
{
    REQUIRE(x.nnz >= 0 && x.nnz <= x.size && is_flag(x.base) && element_size(x.type));
    TRY(check_indices(name, x.indices, x.size));
    return create_object(name, vector, &x, sizeof x);
}

static Status create_dense_vector(const char *name, void *vector, DenseVector x)
{
    REQUIRE(x.size >= 0 && element_size(x.type));
    return create_object(name, vector, &x, sizeof x);
}

static Status create_dense(const char *name, void *matrix, Dense columns, cusparseOrder_t order)
{
    int64_t leading = columns.column_step;
    REQUIRE(columns.rows >= 0 && columns.columns >= 0 && is_order(order) && element_size(columns.type));
    REQUIRE(leading >= (order == CUSPARSE_ORDER_COL ? columns.rows : columns.columns));
    DenseMatrix a = {columns, order};
    if (order == CUSPARSE_ORDER_ROW) {
        a.dense.row_step = leading;
        a.dense.column_step = 1;
    }
    return create_object(name, matrix, &a, sizeof a);
}

/* What all formats have. */
static Sparse plain(cusparseFormat_t format, int64_t rows, int64_t columns, int64_t nnz, Indices outer, Indices inner,
                    const void *values, cusparseIndexBase_t base, cudaDataType type)
{
    return (Sparse){
        format,      rows, columns, nnz, 1, 1, 0, outer, inner, (void *)values, type, base, CUSPARSE_ORDER_ROW,
        .batches = 1};
}

static Status create_sparse(const char *name, void *matrix, Sparse a)
{
    REQUIRE(a.rows >= 0 && a.columns >= 0 && a.nnz >= 0 && a.padded >= 0 && a.block_rows > 0 && a.block_columns > 0);
    REQUIRE(is_flag(a.base) && is_order(a.order) && element_size(a.type));
    REQUIRE((double)a.nnz <= (double)a.rows * (double)a.columns);
    TRY(check_indices(name, a.outer, a.format == CUSPARSE_FORMAT_COO ? a.rows : outer_count(&a) ? a.nnz : 0));
    TRY(check_indices(name, a.inner, a.format == CUSPARSE_FORMAT_CSC ? a.rows : a.columns / a.block_columns));
    return create_object(name, matrix, &a, sizeof a);
}

static Status create_bsr(const char *name, void *matrix, Sparse a, int64_t block_rows, int64_t block_columns,
                         cusparseOrder_t order)
{
    REQUIRE(!__builtin_mul_overflow(a.rows, block_rows, &a.rows));
    REQUIRE(!__builtin_mul_overflow(a.columns, block_columns, &a.columns));
    a.block_rows = block_rows;
    a.block_columns = block_columns;
    a.order = order;
    return create_sparse(name, matrix, a);
}

static Status create_blocked_ell(const char *name, void *matrix, Sparse a, int64_t block, int64_t width)
{
    REQUIRE(block > 0 && a.rows % block == 0 && a.columns % block == 0 && width % block == 0 && width <= a.columns);
    REQUIRE(!__builtin_mul_overflow(a.rows, width, &a.nnz));
    a.block_rows = a.block_columns = block;
    a.padded = width;
    return create_sparse(name, matrix, a);
}

static Status create_sliced_ell(const char *name, void *matrix, Sparse a, int64_t length, int64_t slice)
{
    REQUIRE(length >= a.nnz);
    a.block_rows = slice;
    a.padded = length;
    return create_sparse(name, matrix, a);
}

static Status set_pointers(const char *name, Sparse *a, cusparseFormat_t format, void *outer, void *inner, void *values)
{
    REQUIRE(a && a->format == format);
    a->outer.data = outer;
    a->inner.data = inner;
    a->values = values;
    return CUSPARSE_STATUS_SUCCESS;
}

static Status set_batch(const char *name, Sparse *a, cusparseFormat_t format, int count, int64_t outer, int64_t inner,
                        int64_t values)
{
    REQUIRE(a && a->format == format && count > 0 && outer >= 0 && inner >= 0 && values >= 0);
    a->batches = count;
    a->outer_stride = outer;
    a->inner_stride = inner;
    a->value_stride = values;
    return CUSPARSE_STATUS_SUCCESS;
}

static Status destroy(const void *descriptor)
{
    free((void *)descriptor);
    return CUSPARSE_STATUS_SUCCESS;
}

/* The rest are entry points. */
#define name __func__

/* Results that the caller does not want may be NULL. */
#define GIVE(result, value) ((result) ? (void)(*(result) = (value)) : (void)0)

#define CONST
#define NAMED(before, after) cusparse##before##after
#include "libs/cusparse/twins.inc"

#define CONST const
#define NAMED(before, after) cusparse##before##Const##after
#include "libs/cusparse/twins.inc"

#define DESCRIPTOR(Kind, Type, field)                                                    \
    Status cusparseDestroy##Kind(const Type *descriptor) { return destroy(descriptor); } \
    Status cusparse##Kind##SetValues(Type *descriptor, void *values)                     \
    {                                                                                    \
        REQUIRE(descriptor);                                                             \
        descriptor->field = values;                                                      \
        return CUSPARSE_STATUS_SUCCESS;                                                  \
    }                                                                                    \
    GETTER(cusparse##Kind##GetValues, Type, void *, field)                               \
    GETTER(cusparseConst##Kind##GetValues, const Type, const void *, field)
#define GETTER(function, Type, Result, field)         \
    Status function(Type *descriptor, Result *result) \
    {                                                 \
        REQUIRE(descriptor && result);                \
        *result = descriptor->field;                  \
        return CUSPARSE_STATUS_SUCCESS;               \
    }
DESCRIPTOR(SpVec, SparseVector, values)
DESCRIPTOR(DnVec, DenseVector, values)
DESCRIPTOR(SpMat, Sparse, values)
DESCRIPTOR(DnMat, DenseMatrix, dense.values)
GETTER(cusparseSpVecGetIndexBase, const SparseVector, cusparseIndexBase_t, base)
GETTER(cusparseSpMatGetIndexBase, const Sparse, cusparseIndexBase_t, base)
GETTER(cusparseSpMatGetFormat, const Sparse, cusparseFormat_t, format)
GETTER(cusparseSpMatGetStridedBatch, const Sparse, int, batches)

Status cusparseSpMatGetSize(const Sparse *a, int64_t *rows, int64_t *columns, int64_t *nnz)
{
    REQUIRE(a && rows && columns && nnz);
    *rows = a->rows;
    *columns = a->columns;
    *nnz = a->format == CUSPARSE_FORMAT_BSR ? value_count(a) : a->nnz;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseCsrSetPointers(Sparse *a, void *offsets, void *columns, void *values)
{
    return set_pointers(name, a, CUSPARSE_FORMAT_CSR, offsets, columns, values);
}

Status cusparseCscSetPointers(Sparse *a, void *offsets, void *rows, void *values)
{
    return set_pointers(name, a, CUSPARSE_FORMAT_CSC, offsets, rows, values);
}

Status cusparseCooSetPointers(Sparse *a, void *rows, void *columns, void *values)
{
    return set_pointers(name, a, CUSPARSE_FORMAT_COO, rows, columns, values);
}

Status cusparseCooSetStridedBatch(Sparse *a, int count, int64_t stride)
{
    return set_batch(name, a, CUSPARSE_FORMAT_COO, count, stride, stride, stride);
}

Status cusparseCsrSetStridedBatch(Sparse *a, int count, int64_t offsets, int64_t entries)
{
    bool by_columns = a && a->format == CUSPARSE_FORMAT_CSC; /* That format has no function of its own. */
    return set_batch(name, a, by_columns ? CUSPARSE_FORMAT_CSC : CUSPARSE_FORMAT_CSR, count, offsets, entries, entries);
}

Status cusparseBsrSetStridedBatch(Sparse *a, int count, int64_t offsets, int64_t columns, int64_t values)
{
    return set_batch(name, a, CUSPARSE_FORMAT_BSR, count, offsets, columns, values);
}

Status cusparseDnMatSetStridedBatch(DenseMatrix *a, int count, int64_t stride)
{
    REQUIRE(a && count > 0);
    Dense columns = a->order == CUSPARSE_ORDER_COL ? a->dense : dense_transposed(a->dense);
    REQUIRE(stride == 0 || stride >= columns.column_step * columns.columns);
    a->dense.batches = count;
    a->dense.batch_stride = stride;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseDnMatGetStridedBatch(const DenseMatrix *a, int *count, int64_t *stride)
{
    REQUIRE(a && count && stride);
    *count = a->dense.batches;
    *stride = a->dense.batch_stride;
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSpMatGetAttribute(const Sparse *a, cusparseSpMatAttribute_t attribute, void *data, size_t size)
{
    REQUIRE(a && data && is_flag(attribute) && size == sizeof(unsigned));
    unsigned value = attribute == CUSPARSE_SPMAT_FILL_MODE ? (unsigned)a->fill : (unsigned)a->diagonal;
    memcpy(data, &value, size);
    return CUSPARSE_STATUS_SUCCESS;
}

Status cusparseSpMatSetAttribute(Sparse *a, cusparseSpMatAttribute_t attribute, void *data, size_t size)
{
    unsigned value;
    REQUIRE(a && data && is_flag(attribute) && size == sizeof value);
    memcpy(&value, data, size);
    REQUIRE(is_flag(value));
    if (attribute == CUSPARSE_SPMAT_FILL_MODE)
        a->fill = value;
    else
        a->diagonal = value;
    return CUSPARSE_STATUS_SUCCESS;
}

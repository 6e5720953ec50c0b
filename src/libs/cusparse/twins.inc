/* The entry points that exist twice, as cusparseCreateCsr and cusparseCreateConstCsr do. */

Status NAMED(Create, SpVec)(CONST SparseVector **vector, int64_t size, int64_t nnz, CONST void *indices,
                            CONST void *values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                            cudaDataType type)
{
    return create_sparse_vector(name, vector,
                                (SparseVector){size, nnz, {(void *)indices, index_type}, (void *)values, type, base});
}

Status NAMED(, SpVecGet)(CONST SparseVector *x, int64_t *size, int64_t *nnz, CONST void **indices, CONST void **values,
                         cusparseIndexType_t *index_type, cusparseIndexBase_t *base, cudaDataType *type)
{
    REQUIRE(x);
    GIVE(size, x->size), GIVE(nnz, x->nnz), GIVE(indices, x->indices.data), GIVE(values, x->values);
    GIVE(index_type, x->indices.type), GIVE(base, x->base), GIVE(type, x->type);
    return CUSPARSE_STATUS_SUCCESS;
}

Status NAMED(Create, DnVec)(CONST DenseVector **vector, int64_t size, CONST void *values, cudaDataType type)
{
    return create_dense_vector(name, vector, (DenseVector){size, (void *)values, type});
}

Status NAMED(, DnVecGet)(CONST DenseVector *x, int64_t *size, CONST void **values, cudaDataType *type)
{
    REQUIRE(x);
    GIVE(size, x->size), GIVE(values, x->values), GIVE(type, x->type);
    return CUSPARSE_STATUS_SUCCESS;
}

Status NAMED(Create, DnMat)(CONST DenseMatrix **matrix, int64_t rows, int64_t columns, int64_t leading,
                            CONST void *values, cudaDataType type, cusparseOrder_t order)
{
    return create_dense(name, matrix, dense_columns(values, type, rows, columns, leading), order);
}

Status NAMED(, DnMatGet)(CONST DenseMatrix *a, int64_t *rows, int64_t *columns, int64_t *leading, CONST void **values,
                         cudaDataType *type, cusparseOrder_t *order)
{
    REQUIRE(a);
    GIVE(rows, a->dense.rows), GIVE(columns, a->dense.columns), GIVE(values, a->dense.values);
    GIVE(leading, a->order == CUSPARSE_ORDER_ROW ? a->dense.row_step : a->dense.column_step);
    GIVE(type, a->dense.type), GIVE(order, a->order);
    return CUSPARSE_STATUS_SUCCESS;
}

/* From the parameters of these names. */
#define PLAIN(format, nnz, outer, outer_type)                                                   \
    plain(CUSPARSE_FORMAT_##format, rows, columns, nnz, (Indices){(void *)(outer), outer_type}, \
          (Indices){(void *)inner, inner_type}, values, base, type)
#define GIVE_PLAIN(a)                                                                                             \
    (GIVE(rows, (a)->rows), GIVE(columns, (a)->columns), GIVE(inner, (a)->inner.data), GIVE(values, (a)->values), \
     GIVE(inner_type, (a)->inner.type), GIVE(base, (a)->base), GIVE(type, (a)->type))

#define COMPRESSED(Make, Get, FORMAT)                                                                     \
    Status Make(CONST Sparse **matrix, int64_t rows, int64_t columns, int64_t nnz, CONST void *offsets,   \
                CONST void *inner, CONST void *values, cusparseIndexType_t offset_type,                   \
                cusparseIndexType_t inner_type, cusparseIndexBase_t base, cudaDataType type)              \
    {                                                                                                     \
        return create_sparse(name, matrix, PLAIN(FORMAT, nnz, offsets, offset_type));                     \
    }                                                                                                     \
    Status Get(CONST Sparse *a, int64_t *rows, int64_t *columns, int64_t *nnz, CONST void **offsets,      \
               CONST void **inner, CONST void **values, cusparseIndexType_t *offset_type,                 \
               cusparseIndexType_t *inner_type, cusparseIndexBase_t *base, cudaDataType *type)            \
    {                                                                                                     \
        REQUIRE(a && a->format == CUSPARSE_FORMAT_##FORMAT);                                              \
        GIVE_PLAIN(a), GIVE(nnz, a->nnz), GIVE(offsets, a->outer.data), GIVE(offset_type, a->outer.type); \
        return CUSPARSE_STATUS_SUCCESS;                                                                   \
    }
COMPRESSED(NAMED(Create, Csr), NAMED(, CsrGet), CSR)
COMPRESSED(NAMED(Create, Csc), NAMED(, CscGet), CSC)

Status NAMED(Create, Coo)(CONST Sparse **matrix, int64_t rows, int64_t columns, int64_t nnz, CONST void *outer,
                          CONST void *inner, CONST void *values, cusparseIndexType_t inner_type,
                          cusparseIndexBase_t base, cudaDataType type)
{
    return create_sparse(name, matrix, PLAIN(COO, nnz, outer, inner_type));
}

Status NAMED(, CooGet)(CONST Sparse *a, int64_t *rows, int64_t *columns, int64_t *nnz, CONST void **outer,
                       CONST void **inner, CONST void **values, cusparseIndexType_t *inner_type,
                       cusparseIndexBase_t *base, cudaDataType *type)
{
    REQUIRE(a && a->format == CUSPARSE_FORMAT_COO);
    GIVE_PLAIN(a), GIVE(nnz, a->nnz), GIVE(outer, a->outer.data);
    return CUSPARSE_STATUS_SUCCESS;
}

Status NAMED(Create, Bsr)(CONST Sparse **matrix, int64_t rows, int64_t columns, int64_t blocks, int64_t block_rows,
                          int64_t block_columns, CONST void *offsets, CONST void *inner, CONST void *values,
                          cusparseIndexType_t offset_type, cusparseIndexType_t inner_type, cusparseIndexBase_t base,
                          cudaDataType type, cusparseOrder_t order)
{
    return create_bsr(name, matrix, PLAIN(BSR, blocks, offsets, offset_type), block_rows, block_columns, order);
}

Status NAMED(Create, BlockedEll)(CONST Sparse **matrix, int64_t rows, int64_t columns, int64_t block, int64_t width,
                                 CONST void *inner, CONST void *values, cusparseIndexType_t inner_type,
                                 cusparseIndexBase_t base, cudaDataType type)
{
    return create_blocked_ell(name, matrix, PLAIN(BLOCKED_ELL, 0, NULL, inner_type), block, width);
}

Status NAMED(, BlockedEllGet)(CONST Sparse *a, int64_t *rows, int64_t *columns, int64_t *block, int64_t *width,
                              CONST void **inner, CONST void **values, cusparseIndexType_t *inner_type,
                              cusparseIndexBase_t *base, cudaDataType *type)
{
    REQUIRE(a && a->format == CUSPARSE_FORMAT_BLOCKED_ELL);
    GIVE_PLAIN(a), GIVE(block, a->block_rows), GIVE(width, a->padded);
    return CUSPARSE_STATUS_SUCCESS;
}

Status NAMED(Create, SlicedEll)(CONST Sparse **matrix, int64_t rows, int64_t columns, int64_t nnz, int64_t length,
                                int64_t slice, CONST void *offsets, CONST void *inner, CONST void *values,
                                cusparseIndexType_t offset_type, cusparseIndexType_t inner_type,
                                cusparseIndexBase_t base, cudaDataType type)
{
    return create_sliced_ell(name, matrix, PLAIN(SLICED_ELLPACK, nnz, offsets, offset_type), length, slice);
}

#undef CONST
#undef NAMED

/* Pruning and compressing. The kernels of structure.cu serve both devices. */
#include "libs/common/kernels.h"
#include "libs/cusparselt/descriptors.h"

EMBED_KERNELS(structure);

Structure structure_of(const Layout *l, bool is_a, cusparseOperation_t op, const void *dense, void *other)
{
    bool turned = (op == CUSPARSE_OPERATION_NON_TRANSPOSE) != is_a;
    Matrix x = matrix_under(turned ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE, l, dense);
    Structure s = {.rows = turned ? l->columns : l->rows,
                   .k = turned ? l->rows : l->columns,
                   .batch = stride_of(l) ? l->batch : 1,
                   .dense = {x.data, x.type, x.row_step, x.column_step, .stride = stride_of(l)},
                   .size = (unsigned)element_size(l->type),
                   .other = other};
    s.down = (int64_t)divide_up((uint64_t)s.rows, HOPPER_ROWS);
    s.across = (int64_t)divide_up((uint64_t)s.k * s.size, LINE_BYTES);
    return s;
}

Structure structure_in(const Matmul *p, const void *dense, void *other)
{
    return p->a.structured ? structure_of(&p->a, true, p->op_a, dense, other)
                           : structure_of(&p->b, false, p->op_b, dense, other);
}

CUresult structure_launch(const char *kernel, const Structure *s, CUstream stream)
{
    enum { ELEMENTS_PER_BLOCK = 16 * STRUCTURE_THREADS, MOST_BLOCKS = 1 << 20 };
    unsigned blocks = (unsigned)MIN(divide_up((uint64_t)(s->rows * s->k * s->batch), ELEMENTS_PER_BLOCK), MOST_BLOCKS);
    return kernel_launch(&structure_kernels, (Launch){{blocks}, {STRUCTURE_THREADS}, .stream = stream}, s, "%s",
                         kernel);
}

/* ---- The work ---- */

static Status prune(const char *name, Structure s, cusparseLtPruneAlg_t algorithm, CUstream stream)
{
    bool by_tiles = algorithm == CUSPARSELT_PRUNE_SPMMA_TILE;
    REQUIRE(s.dense.data && s.other && (by_tiles || algorithm == CUSPARSELT_PRUNE_SPMMA_STRIP));
    return sparse_status_of(structure_launch(by_tiles ? "prune_tiles" : "prune_strips", &s, stream));
}

static Status check(const char *name, Structure s, CUstream stream)
{
    REQUIRE(s.dense.data && s.other);
    return sparse_status_of(cuMemsetD32Async((CUdeviceptr)s.other, 0, 1, stream)
                                ?: structure_launch("check", &s, stream));
}

static Status compress(const char *name, Structure s, CUstream stream)
{
    REQUIRE(s.dense.data && s.other && s.other != s.dense.data && (uintptr_t)s.other % 16 == 0);
    return sparse_status_of(structure_launch("compress", &s, stream));
}

static size_t compressed_size(Structure s)
{
    return (size_t)(s.batch * s.down * s.across) * SPARSE_BLOCK_BYTES(s.size);
}

/* ---- The calls, each for a product and for a matrix ---- */

#define name __func__
#define REQUIRE_STRUCTURED(layout, op) \
    REQUIRE(handle && layout && ((const Layout *)layout)->structured && is_operation(op))

Status cusparseLtSpMMAPrune(const cusparseLtHandle_t *handle, const cusparseLtMatmulDescriptor_t *matmul,
                            const void *from, void *to, cusparseLtPruneAlg_t algorithm, cudaStream_t stream)
{
    REQUIRE(handle && matmul);
    return prune(name, structure_in((const Matmul *)matmul, from, to), algorithm, stream);
}

Status cusparseLtSpMMAPrune2(const cusparseLtHandle_t *handle, const cusparseLtMatDescriptor_t *layout, int is_a,
                             cusparseOperation_t op, const void *from, void *to, cusparseLtPruneAlg_t algorithm,
                             cudaStream_t stream)
{
    REQUIRE_STRUCTURED(layout, op);
    return prune(name, structure_of((const Layout *)layout, is_a, op, from, to), algorithm, stream);
}

Status cusparseLtSpMMAPruneCheck(const cusparseLtHandle_t *handle, const cusparseLtMatmulDescriptor_t *matmul,
                                 const void *dense, int *faulty, cudaStream_t stream)
{
    REQUIRE(handle && matmul);
    return check(name, structure_in((const Matmul *)matmul, dense, faulty), stream);
}

Status cusparseLtSpMMAPruneCheck2(const cusparseLtHandle_t *handle, const cusparseLtMatDescriptor_t *layout, int is_a,
                                  cusparseOperation_t op, const void *dense, int *faulty, cudaStream_t stream)
{
    REQUIRE_STRUCTURED(layout, op);
    return check(name, structure_of((const Layout *)layout, is_a, op, dense, faulty), stream);
}

Status cusparseLtSpMMACompress(const cusparseLtHandle_t *handle, const cusparseLtMatmulPlan_t *plan, const void *dense,
                               void *compressed, void *buffer, cudaStream_t stream)
{
    (void)buffer;
    REQUIRE(handle && plan);
    return compress(name, structure_in((const Matmul *)plan, dense, compressed), stream);
}

Status cusparseLtSpMMACompress2(const cusparseLtHandle_t *handle, const cusparseLtMatDescriptor_t *layout, int is_a,
                                cusparseOperation_t op, const void *dense, void *compressed, void *buffer,
                                cudaStream_t stream)
{
    (void)buffer;
    REQUIRE_STRUCTURED(layout, op);
    return compress(name, structure_of((const Layout *)layout, is_a, op, dense, compressed), stream);
}

Status cusparseLtSpMMACompressedSize(const cusparseLtHandle_t *handle, const cusparseLtMatmulPlan_t *plan, size_t *size,
                                     size_t *buffer_size)
{
    REQUIRE(handle && plan && size && buffer_size);
    *size = compressed_size(structure_in((const Matmul *)plan, NULL, NULL));
    *buffer_size = 0;
    return CUSPARSE_STATUS_SUCCESS;
}

/* Enough for either direction of k. */
Status cusparseLtSpMMACompressedSize2(const cusparseLtHandle_t *handle, const cusparseLtMatDescriptor_t *layout,
                                      size_t *size, size_t *buffer_size)
{
    cusparseOperation_t op = CUSPARSE_OPERATION_NON_TRANSPOSE;
    REQUIRE_STRUCTURED(layout, op);
    REQUIRE(size && buffer_size);
    size_t as_a = compressed_size(structure_of((const Layout *)layout, true, op, NULL, NULL));
    size_t as_b = compressed_size(structure_of((const Layout *)layout, false, op, NULL, NULL));
    *size = MAX(as_a, as_b);
    *buffer_size = 0;
    return CUSPARSE_STATUS_SUCCESS;
}

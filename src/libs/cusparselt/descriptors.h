/* What cuSPARSELt's opaque descriptors hold. They own no memory. A plan is a copy of its product's descriptor. */
#pragma once
#include "libs/common/matrix.h"
#include "libs/cusparse/status.h"
#include "libs/cusparselt/structure.h"

#include <cusparseLt.h>

typedef struct {
    int64_t rows, columns, ld, stride;
    cudaDataType type;
    cusparseOrder_t order;
    int batch;
    bool structured;
} Layout;

typedef struct {
    cusparseLtMatmulMatrixScale_t mode;
    const float *pointer;
} Scale;

typedef struct {
    Layout a, b, c, d;
    cusparseOperation_t op_a, op_b;
    int relu, gelu, alpha_vector, beta_vector;
    float ceiling, threshold, gelu_scale;
    int64_t bias_stride;
    void *bias, *sparse_hint;
    Scale a_scale, b_scale, c_scale, d_scale, d_out_scale;
} Matmul;

/* op(matrix). */
Matrix matrix_under(cusparseOperation_t op, const Layout *layout, const void *data);

static inline int64_t stride_of(const Layout *l) { return l->batch > 1 ? l->stride : 0; }

/* ---- structure.c ---- */

/* A structured matrix that is op(A), or the transpose of op(B), in a product. */
Structure structure_of(const Layout *layout, bool is_a, cusparseOperation_t op, const void *dense, void *other);
Structure structure_in(const Matmul *matmul, const void *dense, void *other);

CUresult structure_launch(const char *kernel, const Structure *structure, CUstream stream);

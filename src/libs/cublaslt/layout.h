/* Matrices as cuBLASLt's layouts describe them. */
#pragma once
#include "libs/cublaslt/descriptor.h"
#include "libs/cublaslt/order.h"

/* A batch of matrices. */
typedef struct {
    Layout layout;
    void *data;
} Operand;

static inline bool is_tiled(const Layout *l) { return l->order > CUBLASLT_ORDER_ROW; }
static inline bool is_planar(const Layout *l) { return l->plane_offset && element_is_complex(l->type); }
static inline cudaDataType stored_type(const Layout *l) { return is_planar(l) ? element_real_type(l->type) : l->type; }

/* What is wrong with a layout, or NULL. */
const char *layout_fault(const Layout *layout);

/* The size of op(A). */
static inline int64_t rows_under(cublasOperation_t op, const Layout *a)
{
    return op == CUBLAS_OP_N ? a->rows : a->columns;
}
static inline int64_t columns_under(cublasOperation_t op, const Layout *a)
{
    return op == CUBLAS_OP_N ? a->columns : a->rows;
}

/* Tells the tools. */
void operand_declare(Call *call, const Operand *operand, bool written);

/* ---- For use while a call runs ---- */

/* One member of a batch as a Matrix. If its layout is tiled or planar, that is a copy. */
typedef struct {
    Matrix matrix;
    const Layout *layout;
    void *original; /* Or NULL if there is no copy. */
    bool written;
} View;

/* Each returns false if memory is short, and must be closed even so. An operand with no data gives an empty view. */
bool view_to_read(View *view, const Operand *operand, size_t member);
bool view_to_write(View *view, const Operand *operand, size_t member);

/* Writes a copy back if `done`, and frees it. */
void view_close(View *view, bool done);

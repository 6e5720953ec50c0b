#include "libs/cublaslt/transform.h"

#include "libs/common/library.h"

static void transform_member(const void *context, size_t member)
{
    const Transform *t = context;
    View a = {0}, b = {0}, c = {0};
    bool ready = view_to_read(&a, &t->a, member) && view_to_read(&b, &t->b, member) && view_to_write(&c, &t->c, member);
    if (ready)
        matrix_add(&(MatrixSum){t->c.layout.rows, t->c.layout.columns, element_precision(t->desc.scale_type),
                                t->a.data ? scalar_value(t->alpha) : 0, t->b.data ? scalar_value(t->beta) : 0,
                                matrix_under(t->desc.transa, a.matrix), matrix_under(t->desc.transb, b.matrix),
                                c.matrix});
    view_close(&c, ready);
    view_close(&b, ready);
    view_close(&a, ready);
}

static void run_transform(const void *transform)
{
    call_in_parallel((size_t)((const Transform *)transform)->c.layout.batch, transform_member, transform);
}

/* Takes a term, which may be null if its factor is 0. Returns what is wrong with it, or NULL. */
static const char *take_term(Operand *term, const void *data, const Layout *layout, cublasOperation_t op, Scalar factor,
                             const Layout *c)
{
    term->layout.type = c->type;
    if (!may_count(factor) || (factor.pointer && !data))
        return NULL;
    const char *fault = layout_fault(layout);
    if (fault || !data)
        return fault ?: "a matrix is null";
    *term = (Operand){*layout, (void *)data};
    bool fits = is_operation(op) && rows_under(op, layout) == c->rows && columns_under(op, layout) == c->columns;
    return fits && layout->batch == c->batch ? NULL : "the matrices' shapes or counts do not agree";
}

static bool suits(cudaDataType type, cudaDataType scale_type)
{
    return element_size(type) && element_is_complex(type) == element_is_complex(scale_type);
}

cublasStatus_t cublasLtMatrixTransform(cublasLtHandle_t handle, cublasLtMatrixTransformDesc_t desc, const void *alpha,
                                       const void *a, cublasLtMatrixLayout_t a_layout, const void *beta, const void *b,
                                       cublasLtMatrixLayout_t b_layout, void *c, cublasLtMatrixLayout_t c_layout,
                                       cudaStream_t stream)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    const char *fault = desc && alpha && c ? layout_fault((Layout *)c_layout) : "an argument is null";
    if (fault)
        return refuse(__func__, CUBLAS_STATUS_INVALID_VALUE, fault);

    Call call = {.name = __func__, .stream = stream};
    Transform t = {.desc = *(TransformDesc *)desc, .c = {*(Layout *)c_layout, c}};
    cudaDataType scale_type = t.desc.scale_type;
    bool on_device = t.desc.pointer_mode == CUBLASLT_POINTER_MODE_DEVICE;
    if (!element_size(scale_type) || (!on_device && t.desc.pointer_mode != CUBLASLT_POINTER_MODE_HOST))
        return refuse(__func__, CUBLAS_STATUS_NOT_SUPPORTED, "no such scale type or pointer mode");
    t.alpha = call_scalar(&call, alpha, scale_type, on_device);
    t.beta = beta ? call_scalar(&call, beta, scale_type, on_device) : scalar_of(0);
    fault = take_term(&t.a, a, (Layout *)a_layout, t.desc.transa, t.alpha, &t.c.layout)
                ?: take_term(&t.b, b, (Layout *)b_layout, t.desc.transb, t.beta, &t.c.layout);
    if (fault)
        return refuse(__func__, CUBLAS_STATUS_INVALID_VALUE, fault);
    if (!suits(t.a.layout.type, scale_type) || !suits(t.b.layout.type, scale_type) ||
        !suits(t.c.layout.type, scale_type))
        return refuse(__func__, CUBLAS_STATUS_NOT_SUPPORTED, "no such combination of types");

    if (library_uses_kernels())
        return status_of(gpu_transform(&t, stream));
    operand_declare(&call, &t.a, false);
    operand_declare(&call, &t.b, false);
    operand_declare(&call, &t.c, true);
    return status_of(call_run(&call, run_transform, &t, sizeof t));
}

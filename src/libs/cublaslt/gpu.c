/* cuBLASLt's calls as kernels. Tiled and planar matrices pass through plain copies. */
#include "libs/common/kernels.h"
#include "libs/cublaslt/matmul.h"
#include "libs/cublaslt/transform.h"
#include "libs/gemm/gemm.h"

EMBED_KERNELS(reorder);

/* ---- Operands ---- */

enum { MOST_TEMPORARIES = 5 }; /* One for each matrix, and one for a bias's gradient. */

/* A call in progress. After a failure its steps do nothing. */
typedef struct {
    CUstream stream;
    CUresult result;
    size_t count;
    void *temporaries[MOST_TEMPORARIES];
} Steps;

static void *take(Steps *s, size_t size)
{
    s->result = s->result ?: scratch_take(&s->temporaries[s->count], size, s->stream);
    return s->temporaries[s->count++];
}

static CUresult end(Steps *s)
{
    while (s->count)
        s->result = scratch_return(s->result, s->temporaries[--s->count], s->stream);
    return s->result;
}

static bool needs_copy(const Operand *x) { return x->data && (is_tiled(&x->layout) || is_planar(&x->layout)); }

static void reorder(Steps *s, const Operand *x, void *copy, bool writes_original)
{
    enum { THREADS = 256, MOST_BLOCKS = 4096 };
    const Layout *l = &x->layout;
    Reorder r = {.original = x->data,
                 .copy = copy,
                 .pointers = l->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY ? x->data : NULL,
                 .order = l->order,
                 .rows = l->rows,
                 .columns = l->columns,
                 .batch = l->batch,
                 .ld = l->ld,
                 .stride = l->stride,
                 .plane_offset = is_planar(l) ? l->plane_offset : 0,
                 .size = (unsigned)element_size(stored_type(l)),
                 .writes_original = writes_original};
    unsigned blocks = (unsigned)MIN(divide_up((uint64_t)(r.rows * r.columns * r.batch), THREADS), MOST_BLOCKS);
    s->result =
        s->result ?: kernel_launch(&reorder_kernels, (Launch){{blocks}, {THREADS}, .stream = s->stream}, &r, "reorder");
}

static Matrices to_write(Steps *s, const Operand *x)
{
    const Layout *l = &x->layout;
    if (needs_copy(x)) {
        void *copy = take(s, (size_t)(l->rows * l->columns * l->batch) * element_size(l->type));
        return (Matrices){matrix_transposed(matrix_of(copy, l->type, l->columns)), l->rows * l->columns, NULL};
    }
    bool by_pointers = l->batch_mode == CUBLASLT_BATCH_MODE_POINTER_ARRAY;
    Matrix first = matrix_of(by_pointers ? NULL : x->data, l->type, l->ld);
    return (Matrices){l->order == CUBLASLT_ORDER_ROW ? matrix_transposed(first) : first, l->batch > 1 ? l->stride : 0,
                      by_pointers ? x->data : NULL};
}

static Matrices to_read(Steps *s, const Operand *x, cublasOperation_t operation)
{
    Matrices view = to_write(s, x);
    if (needs_copy(x))
        reorder(s, x, view.first.data, false);
    view.first = matrix_under(operation, view.first);
    return view;
}

static void write_back(Steps *s, const Operand *x, Matrices view)
{
    if (needs_copy(x))
        reorder(s, x, view.first.data, true);
}

CUresult gpu_transform(const Transform *t, CUstream stream)
{
    Steps s = {.stream = stream};
    const Layout *c = &t->c.layout;
    GpuGemm g = {c->rows,
                 c->columns,
                 0,
                 c->batch,
                 element_precision(t->desc.scale_type),
                 .alpha = t->a.data ? t->alpha : scalar_of(0),
                 .beta = t->b.data ? t->beta : scalar_of(0)};
    g.a = to_read(&s, &t->a, t->desc.transa);
    g.c = to_read(&s, &t->b, t->desc.transb);
    g.d = to_write(&s, &t->c);
    s.result = s.result ?: gpu_gemm_finish(&g, stream);
    write_back(&s, &t->c, g.d);
    return end(&s);
}

/* ---- The product ---- */

static Term by_row(const void *data, cudaDataType type, int64_t stride)
{
    return (Term){(void *)data, type, .row_step = 1, .stride = stride};
}

static Epilogue epilogue_of(const Matmul *p)
{
    const MatmulDesc *desc = &p->desc;
    unsigned has = desc->epilogue;
    Epilogue e = {.activation = has & RELU    ? ACTIVATION_RELU
                                : has & GELU  ? ACTIVATION_GELU
                                : has & DRELU ? ACTIVATION_DRELU
                                : has & DGELU ? ACTIVATION_DGELU
                                              : ACTIVATION_NONE,
                  .a_scale = scalar_scale(desc->a_scale),
                  .b_scale = scalar_scale(desc->b_scale),
                  .c_scale = desc->c_scale.pointer,
                  .d_scale = desc->d_scale.pointer,
                  .aux_scale = desc->aux_scale.pointer,
                  .a_scales = by_row(vector_scale(desc->a_scale), CUDA_R_32F, p->m),
                  .b_scales = {(void *)vector_scale(desc->b_scale), CUDA_R_32F, .column_step = 1, .stride = p->n},
                  .alphas = by_row(p->alphas, desc->scale_type, desc->alpha_stride),
                  .betas = by_row(p->betas, desc->scale_type, 0),
                  .d_amax = desc->d_amax,
                  .aux_amax = has & GELU && has & AUX ? desc->aux_amax : NULL};
    if (has & BIAS)
        e.bias = by_row(desc->bias, desc->bias_type, desc->bias_stride);
    if (has & AUX)
        e.aux = (Term){desc->aux, desc->aux_type, 1, desc->aux_ld, .stride = desc->aux_stride};
    return e;
}

static void set_float(Steps *s, float *at, float value)
{
    union {
        float value;
        unsigned bits;
    } word = {value};
    if (at)
        s->result = s->result ?: cuMemsetD32Async((CUdeviceptr)at, word.bits, 1, s->stream);
}

/* A bias's gradient: the sums of a's rows, as its product with a column of ones. */
static void sum_into_bias(Steps *s, const Matmul *p, Matrices a, int64_t rows, int64_t columns, const float *scale,
                          float *one)
{
    set_float(s, one, 1);
    GpuGemm g = {rows,
                 1,
                 columns,
                 p->d.layout.batch,
                 p->precision,
                 scalar_of(1),
                 .a = a,
                 .b.first = {.data = one, .type = CUDA_R_32F},
                 .d = {matrix_of(p->desc.bias, p->desc.bias_type, rows), p->desc.bias_stride, NULL},
                 .epilogue.a_scale = scale};
    s->result = s->result ?: gpu_gemm(&g, s->stream);
}

CUresult gpu_matmul(const Matmul *p, void *workspace, size_t workspace_size, CUstream stream)
{
    const MatmulDesc *desc = &p->desc;
    Steps s = {.stream = stream};
    GpuGemm g = {p->m,
                 p->n,
                 p->k,
                 p->d.layout.batch,
                 p->precision,
                 p->alpha,
                 p->beta,
                 .tf32 = allows_tf32(desc->compute),
                 .fast_accumulation = desc->fast_accumulation,
                 .epilogue = epilogue_of(p),
                 .workspace = workspace,
                 .workspace_size = workspace_size};
    g.a = to_read(&s, &p->a, desc->transa);
    g.b = to_read(&s, &p->b, desc->transb);
    g.c = to_read(&s, &p->c, CUBLAS_OP_N);
    g.d = to_write(&s, &p->d);
    set_float(&s, g.epilogue.d_amax, 0);
    set_float(&s, g.epilogue.aux_amax, 0);

    size_t unscaled_count = desc->epilogue & SUM_D ? (size_t)(p->m * p->n * g.batch) : 0;
    float *one = desc->epilogue & (SUM_A | SUM_B | SUM_D) ? take(&s, (1 + unscaled_count) * sizeof(float)) : NULL;
    if (s.result)
        return end(&s);
    if (unscaled_count)
        g.epilogue.unscaled = (Term){one + 1, CUDA_R_32F, 1, p->m, .stride = p->m * p->n};
    s.result = gpu_gemm(&g, stream);
    write_back(&s, &p->d, g.d);

    g.b.first = matrix_transposed(g.b.first);
    if (desc->epilogue & SUM_A)
        sum_into_bias(&s, p, g.a, p->m, p->k, g.epilogue.a_scale, one);
    else if (desc->epilogue & SUM_B)
        sum_into_bias(&s, p, g.b, p->n, p->k, g.epilogue.b_scale, one);
    else if (unscaled_count)
        sum_into_bias(&s, p, (Matrices){matrix_of(one + 1, CUDA_R_32F, p->m), p->m * p->n, NULL}, p->m, p->n, NULL,
                      one);
    return end(&s);
}

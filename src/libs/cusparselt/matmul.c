/* The product. If B is the structured factor, its transpose is made, so that the structured factor is always the first.
 * Hopper multiplies the compressed blocks. Other devices expand them, and multiply densely. */
#include "libs/common/gemm.h"
#include "libs/common/kernels.h"
#include "libs/cusparselt/descriptors.h"
#include "libs/gemm/gemm.h"

#include <float.h>

static const char name[] = "cusparseLtMatmul";

/* ---- As a dense product ---- */

static Matrices operand(const Matmul *p, cusparseOperation_t op, const Layout *l, const void *data)
{
    Matrix x = matrix_under(op, l, data);
    return (Matrices){p->a.structured ? x : matrix_transposed(x), stride_of(l), NULL};
}

/* A value for each row of a structured A, or for each column of a structured B. */
static Term vector(const void *data, cudaDataType type, int64_t stride)
{
    return (Term){(void *)data, type, .row_step = 1, .stride = stride};
}

static const float *scalar(Scale scale) { return scale.mode ? scale.pointer : NULL; }

static Epilogue epilogue_of(const Matmul *p)
{
    bool clips = p->threshold != 0 || p->ceiling < FLT_MAX;
    return (Epilogue){.activation = p->gelu    ? ACTIVATION_GELU
                                    : !p->relu ? ACTIVATION_NONE
                                    : clips    ? ACTIVATION_CLIP
                                               : ACTIVATION_RELU,
                      .a_scale = scalar(p->a_scale),
                      .b_scale = scalar(p->b_scale),
                      .c_scale = scalar(p->c_scale),
                      .d_scale = scalar(p->d_scale),
                      .bias = vector(p->bias, element_is_integer(p->c.type) ? CUDA_R_32F : p->c.type, p->bias_stride),
                      .threshold = p->threshold,
                      .ceiling = p->ceiling,
                      .gain = p->gelu && p->gelu_scale != 1 ? p->gelu_scale : 0};
}

static void take_factors(GpuGemm *g, const Matmul *p, const float *alpha, const float *beta)
{
    g->alpha = scalar_of(p->alpha_vector ? 1 : *alpha);
    g->beta = scalar_of(p->beta_vector ? 1 : *beta);
    if (p->alpha_vector)
        *(g->precision == CUDA_R_32F ? &g->epilogue.a_scales : &g->epilogue.alphas) = vector(alpha, CUDA_R_32F, 0);
    if (p->beta_vector)
        g->epilogue.betas = vector(beta, CUDA_R_32F, 0);
}

/* ---- On the CPU device, a task makes the sums and a kernel finishes them ---- */

static void multiply_members(const void *arguments)
{
    const GpuGemm *g = arguments;
    for (int64_t i = 0; i < g->batch; i++) {
        Matrix a = g->a.first, b = g->b.first, d = g->d.first;
        a.data = element_at(a.data, a.type, i * g->a.stride);
        b.data = element_at(b.data, b.type, i * g->b.stride);
        d.data = element_at(d.data, d.type, i * g->d.stride);
        gemm_run(&(Gemm){g->m, g->n, g->k, g->precision, 1, 0, a, b, d});
    }
}

static HeddleRange range_of(Matrices x, int64_t rows, int64_t columns, int64_t batch)
{
    int64_t last = (rows - 1) * x.first.row_step + (columns - 1) * x.first.column_step + (batch - 1) * x.stride;
    return span(x.first.data, (size_t)(last + 1) * element_size(x.first.type));
}

static CUresult multiply_on_cpu(GpuGemm *g, CUstream stream)
{
    void *sums;
    CUresult result = scratch_take(&sums, (size_t)(g->m * g->n * g->batch) * element_size(g->precision), stream);
    GpuGemm bare = *g;
    g->a = bare.d = (Matrices){matrix_of(sums, g->precision, g->m), g->m * g->n, NULL};
    Call call = {.name = name, .stream = stream};
    call_reads(&call, range_of(bare.b, g->k, g->n, g->batch));
    call_writes(&call, range_of(bare.d, g->m, g->n, g->batch));
    return scratch_return(result ?: call_run(&call, multiply_members, &bare, sizeof bare) ?: gpu_gemm_finish(g, stream), sums, stream);
}

/* ---- The two ways ---- */

static CUresult multiply_expanded(GpuGemm *g, Structure s, CUstream stream)
{
    int64_t leading = (int64_t)round_up((uint64_t)s.k, 16), stride = s.batch > 1 ? leading * s.rows : 0;
    void *dense;
    CUresult result = scratch_take(&dense, (size_t)(leading * s.rows * s.batch) * s.size, stream);
    s.dense = (Term){dense, s.dense.type, leading, 1, .stride = stride};
    g->a = (Matrices){matrix_transposed(matrix_of(dense, s.dense.type, leading)), stride, NULL};
    result = result ?: structure_launch("expand", &s, stream) ?: library_uses_kernels() ? gpu_gemm(g, stream) : multiply_on_cpu(g, stream);
    return scratch_return(result, dense, stream);
}

static CUresult multiply_compressed(GpuGemm g, Structure s, CUstream stream)
{
    int64_t row_of_blocks = s.across * SPARSE_BLOCK_BYTES(s.size);
    g.sparse = true;
    g.a =
        (Matrices){{s.other, s.dense.type, .row_step = row_of_blocks}, s.batch > 1 ? s.down * row_of_blocks : 0, NULL};
    return gpu_gemm(&g, stream);
}

Status cusparseLtMatmul(const cusparseLtHandle_t *handle, const cusparseLtMatmulPlan_t *plan, const void *alpha,
                        const void *a, const void *b, const void *beta, const void *c, void *d, void *workspace,
                        cudaStream_t *streams, int32_t stream_count)
{
    (void)workspace;
    REQUIRE(handle && plan && alpha && a && b && beta && d && stream_count >= 0 && (streams || !stream_count));
    const Matmul *p = (const Matmul *)plan;
    Structure s = structure_in(p, NULL, (void *)(p->a.structured ? a : b));
    GpuGemm g = {.m = s.rows,
                 .n = p->a.structured ? p->d.columns : p->d.rows,
                 .k = s.k,
                 .batch = p->d.batch,
                 .b = p->a.structured ? operand(p, p->op_b, &p->b, b) : operand(p, p->op_a, &p->a, a),
                 .c = operand(p, CUSPARSE_OPERATION_NON_TRANSPOSE, &p->c, c),
                 .d = operand(p, CUSPARSE_OPERATION_NON_TRANSPOSE, &p->d, d),
                 .tf32 = true,
                 .epilogue = epilogue_of(p)};
    g.precision = g.epilogue.activation > ACTIVATION_RELU ? CUDA_R_32F : element_precision(p->d.type);
    take_factors(&g, p, alpha, beta);
    REQUIRE((c || g.beta.value == 0) && (uintptr_t)s.other % 16 == 0);

    CUstream stream = stream_count ? streams[0] : NULL;
    CUresult result = multiply_compressed(g, s, stream);
    return sparse_status_of(result == CUDA_ERROR_NOT_SUPPORTED ? multiply_expanded(&g, s, stream) : result);
}

/* There is nothing to choose among, but programs count on the product. */
Status cusparseLtMatmulSearch(const cusparseLtHandle_t *handle, cusparseLtMatmulPlan_t *plan, const void *alpha,
                              const void *a, const void *b, const void *beta, const void *c, void *d, void *workspace,
                              cudaStream_t *streams, int32_t stream_count)
{
    TRY(cusparseLtMatmul(handle, plan, alpha, a, b, beta, c, d, workspace, streams, stream_count));
    return sparse_status_of(cuStreamSynchronize(stream_count ? streams[0] : NULL));
}

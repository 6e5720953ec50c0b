/* A complex product as a real one of the same number of multiply-adds. With each element's parts one above the other,
 * a column of a b is the sum over k of a's column times b's real part, and i times that column times its imaginary
 * part. So a becomes 2m by 2k, with those two columns side by side; b is 2k by n; and the result is 2m by n. */
#include "libs/gemm/path.h"

/* Adjacent columns, each a whole number of 16 bytes. */
static Matrices dense(void *data, cudaDataType type, int64_t rows, int64_t columns)
{
    int64_t leading = (int64_t)round_up((uint64_t)rows, 2);
    return (Matrices){matrix_of(data, type, leading), leading * columns, NULL};
}

static void *end_of(Matrices x, int64_t batch) { return element_at(x.first.data, x.first.type, x.stride * batch); }

static Matrices as_real(Matrices x)
{
    return (Matrices){matrix_of(x.first.data, element_real_type(x.first.type), 2 * x.first.column_step), 2 * x.stride,
                      NULL};
}

static Matrices every_second_column(Matrices x, int first)
{
    x.first = matrix_from(x.first, 0, first);
    x.first.column_step *= 2;
    return x;
}

static CUresult copy(const GpuGemm *g, int64_t rows, int64_t columns, Number factor, Matrices from, Matrices to,
                     CUstream stream)
{
    return gpu_gemm_finish(&(GpuGemm){rows, columns, 0, g->batch, g->precision, scalar_of(factor), .a = from, .d = to},
                           stream);
}

CUresult multiply_as_real(const GpuGemm *g, CUstream stream)
{
    cudaDataType type = g->precision;
    Matrices a = dense(NULL, type, g->m, 2 * g->k), b = dense(NULL, type, g->k, g->n),
             sums = dense(NULL, type, g->m, g->n);
    CUresult result = scratch_take(
        &a.first.data, (size_t)((a.stride + b.stride + sums.stride) * g->batch) * element_size(type), stream);
    if (result != CUDA_SUCCESS)
        return result;
    b.first.data = end_of(a, g->batch);
    sums.first.data = end_of(b, g->batch);

    GpuGemm real = {2 * g->m,
                    g->n,
                    2 * g->k,
                    g->batch,
                    element_real_type(type),
                    scalar_of(1),
                    .a = as_real(a),
                    .b = as_real(b),
                    .d = as_real(sums),
                    .tf32 = g->tf32};
    GpuGemm rest = *g;
    rest.a = sums;
    result = copy(g, g->m, g->k, 1, g->a, every_second_column(a, 0), stream);
    result = result ?: copy(g, g->m, g->k, I, g->a, every_second_column(a, 1), stream);
    result = result ?: copy(g, g->k, g->n, 1, g->b, b, stream);
    result = result ?: gpu_gemm(&real, stream);
    return scratch_return(result ?: gpu_gemm_finish(&rest, stream), a.first.data, stream);
}

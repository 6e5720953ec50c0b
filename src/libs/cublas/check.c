/* The argument checks of each family. They also give each operand its shape, and settle the precision. A request that
 * passes and has nothing to do is left with a batch of 0. */
#include "libs/cublas/request.h"

#include <limits.h>
#include <string.h>

static bool demand(Request *r, bool holds, cublasStatus_t status, const char *reason)
{
    if (!holds && r->status == CUBLAS_STATUS_SUCCESS)
        r->status = refuse(r->name, status, reason);
    return r->status == CUBLAS_STATUS_SUCCESS;
}

static bool need(Request *r, bool holds, const char *reason)
{
    return demand(r, holds, CUBLAS_STATUS_INVALID_VALUE, reason);
}
static bool need_types(Request *r, bool hold)
{
    return demand(r, hold, CUBLAS_STATUS_NOT_SUPPORTED, "no such combination of types");
}

static void idle_if(Request *r, bool idle) { r->batch = idle ? 0 : r->batch; }

/* Whatever a routine lacks is 0, which passes. */
static void check_modes_and_sizes(Request *r)
{
    need(r, is_operation(r->transa) && is_operation(r->transb), "an operation is not N, T or C");
    need(r, (unsigned)r->uplo <= CUBLAS_FILL_MODE_UPPER, "the fill mode is not lower or upper");
    need(r, (unsigned)r->side <= CUBLAS_SIDE_RIGHT, "the side is not left or right");
    need(r, (unsigned)r->diag <= CUBLAS_DIAG_UNIT, "the diagonal is not unit or non-unit");
    need(r, (r->m | r->n | r->k | r->kl | r->ku | r->batch) >= 0, "a size or count is negative");
    idle_if(r, r->n == 0 || (has(r, HAS_M) && r->m == 0));
}

/* For the routines that pass their arguments on to BLAS as they are. */
static void need_32_bits(Request *r)
{
    bool fit = (r->m | r->n | r->k | r->kl | r->ku) <= INT_MAX;
    for (int i = 0; i < OPERAND_COUNT; i++)
        fit &= r->operands[i].ld <= INT_MAX && r->operands[i].ld >= -INT_MAX;
    demand(r, fit, CUBLAS_STATUS_NOT_SUPPORTED, "this routine takes no size, increment or ld beyond 32 bits");
}

static void shape(Operand *operand, int64_t rows, int64_t columns)
{
    operand->rows = rows;
    operand->columns = columns;
}

/* op(a) has this shape. */
static void matrix(Request *r, Operand *a, cublasOperation_t op, int64_t rows, int64_t columns)
{
    shape(a, op == CUBLAS_OP_N ? rows : columns, op == CUBLAS_OP_N ? columns : rows);
    need(r, a->ld >= MAX(a->rows, 1), "a leading dimension is less than the number of rows, or than 1");
}

static void vector(Request *r, Operand *x, int64_t length)
{
    shape(x, 1, length);
    need(r, !x->access || x->ld != 0, "an increment is 0");
}

static void packed(Operand *a, int64_t n) { shape(a, n <= INT_MAX && n > 0 ? n * (n + 1) / 2 : 0, 1); }

/* The members of the batch have theirs one after another. */
static void per_member(Operand *operand, int64_t length)
{
    shape(operand, length, 1);
    operand->stride = length;
}

static void take_scalar(Request *r, Scalar *scalar)
{
    if (!r->batch || !need(r, scalar->pointer, "alpha or beta is null") || !need_types(r, element_size(scalar->type)))
        return;
    if (!r->device_pointers)
        *scalar = scalar_of(scalar_value(*scalar));
}

static void take_scalars(Request *r)
{
    if (has(r, HAS_ALPHA))
        take_scalar(r, &r->alpha);
    if (has(r, HAS_BETA))
        take_scalar(r, &r->beta);
}

/* An input is not read if its factor is 0, so it may then be null. */
static void scaled_by(Operand *operand, Scalar factor)
{
    operand->optional = factor.pointer && operand->access == READ;
    if (!may_count(factor))
        operand->access &= ~READ;
}

/* out = alpha a b + beta out. */
static void take_product_scalars(Request *r, Operand *a, Operand *b, Operand *out)
{
    take_scalars(r);
    scaled_by(a, r->alpha);
    scaled_by(b, r->alpha);
    scaled_by(out, r->beta);
}

/* ---- Level 1 ---- */

static bool is_float(cudaDataType type)
{
    return element_size(element_real_type(type)) > 1 && element_size(type) && !element_is_integer(type);
}

static void check_vector_types(Request *r)
{
    cudaDataType type = r->x.type, execution = r->precision, precision = element_precision(type);
    need_types(r, is_float(type) && (!r->y.access || r->y.type == type));
    need_types(r, execution == NO_TYPE || execution == precision || execution == element_real_type(precision));
    r->precision = precision;
}

void check_vectors(Request *r)
{
    check_vector_types(r);
    r->n = r->y.access || r->x.ld > 0 ? MAX(r->n, 0) : 0;
    shape(&r->x, 1, r->n);
    shape(&r->y, 1, r->n);
    idle_if(r, r->n == 0);
    take_scalars(r);
    if (r->family == &family_copy)
        r->y.access = WRITTEN;
}

/* The result of no elements is 0. */
void check_reduction(Request *r)
{
    check_vectors(r);
    need_types(r, is_float(r->result.type));
    shape(&r->result, 1, 1);
    r->batch = 1;
    r->in_host_memory = !r->device_pointers;
}

void check_search(Request *r)
{
    r->result.type = r->index_64 ? CUDA_R_64F : CUDA_R_32F; /* For their size. */
    check_reduction(r);
}

void check_rotm(Request *r)
{
    check_vectors(r);
    need_types(r, !element_is_complex(r->precision) && element_precision(r->a.type) == r->precision &&
                      is_float(r->a.type));
    shape(&r->a, ROTM_PARAMETERS, 1);
    if (r->batch && !r->device_pointers && need(r, r->a.data, "the parameters are null")) {
        elements_convert(r->rotation, CUDA_R_64F, r->a.data, r->a.type, ROTM_PARAMETERS);
        r->a.access = UNUSED;
    }
}

void check_rotation(Request *r)
{
    for (int i = 0; i < OPERAND_COUNT; i++) {
        shape(&r->operands[i], 1, 1);
        need_types(r, !r->operands[i].access || is_float(r->operands[i].type));
    }
    r->c.access = WRITTEN;
    if (r->family == &family_rotmg)
        r->c.rows = ROTM_PARAMETERS;
    else
        r->x.access = WRITTEN;
    r->in_host_memory = !r->device_pointers;
}

/* ---- Level 2 ---- */

void check_gemv(Request *r)
{
    bool transposes = r->transa != CUBLAS_OP_N;
    check_modes_and_sizes(r);
    r->precision = element_precision(r->a.type);
    matrix(r, &r->a, CUBLAS_OP_N, r->m, r->n);
    vector(r, &r->x, transposes ? r->m : r->n);
    vector(r, &r->y, transposes ? r->n : r->m);
    take_product_scalars(r, &r->a, &r->x, &r->y);
}

/* The parameters that a routine has tell how its matrix is stored. */
void check_level2(Request *r)
{
    check_modes_and_sizes(r);
    need_32_bits(r);
    if (r->status)
        return;
    int64_t m = has(r, HAS_M) ? r->m : r->n;
    if (has(r, HAS_LDA))
        matrix(r, &r->a, CUBLAS_OP_N, has(r, HAS_KL) ? r->kl + r->ku + 1 : has(r, HAS_K) ? r->k + 1 : m, r->n);
    else
        packed(&r->a, r->n);
    bool x_spans_rows = r->a.access == UPDATED || r->transa != CUBLAS_OP_N;
    vector(r, &r->x, x_spans_rows ? m : r->n);
    vector(r, &r->y, x_spans_rows ? r->n : m);
    r->precision = r->a.type;
    take_scalars(r);
    if (has(r, HAS_BETA))
        scaled_by(&r->y, r->beta);
}

/* ---- Level 3 ---- */

static void check_product_types(Request *r)
{
    cudaDataType base = has(r, HAS_COMPUTE) ? compute_base(r->compute) : element_real_type(r->alpha.type);
    need_types(r, product_exists(base, r->a.type, r->c.type) && (!r->b.access || r->b.type == r->a.type));
    if (has(r, HAS_COMPUTE))
        r->alpha.type = r->beta.type = product_scalar_type(base, r->c.type);
    r->precision = element_precision(r->c.type);
}

static bool is_algorithm(cublasGemmAlgo_t algo)
{
    return (algo >= CUBLAS_GEMM_DEFAULT && algo <= CUBLAS_GEMM_ALGO23) || algo == CUBLAS_GEMM_AUTOTUNE ||
           (algo >= CUBLAS_GEMM_DEFAULT_TENSOR_OP && algo <= CUBLAS_GEMM_ALGO15_TENSOR_OP);
}

void check_gemm(Request *r)
{
    check_modes_and_sizes(r);
    matrix(r, &r->a, r->transa, r->m, r->k);
    matrix(r, &r->b, r->transb, r->k, r->n);
    matrix(r, &r->c, CUBLAS_OP_N, r->m, r->n);
    need(r, is_algorithm(r->algo), "no such algorithm");
    check_product_types(r);
    take_product_scalars(r, &r->a, &r->b, &r->c);
}

static void check_sided(Request *r)
{
    int64_t order = r->side == CUBLAS_SIDE_LEFT ? r->m : r->n;
    check_modes_and_sizes(r);
    matrix(r, &r->a, CUBLAS_OP_N, order, order);
    matrix(r, &r->b, CUBLAS_OP_N, r->m, r->n);
    if (r->c.access)
        matrix(r, &r->c, CUBLAS_OP_N, r->m, r->n);
    need_32_bits(r);
    r->precision = r->a.type;
}

void check_symm(Request *r)
{
    check_sided(r);
    take_product_scalars(r, &r->a, &r->b, &r->c);
}

void check_triangular(Request *r)
{
    check_sided(r);
    take_scalars(r);
    scaled_by(&r->a, r->alpha);
    scaled_by(&r->b, r->alpha);
    r->c.access &= ~READ;
}

void check_rank_k(Request *r)
{
    check_modes_and_sizes(r);
    matrix(r, &r->a, r->transa, r->n, r->k);
    if (r->b.access)
        matrix(r, &r->b, r->transa, r->n, r->k);
    matrix(r, &r->c, CUBLAS_OP_N, r->n, r->n);
    check_product_types(r);
    take_product_scalars(r, &r->a, &r->b, &r->c);
}

/* ---- Extensions ---- */

static void check_term(Request *r, Operand *term, cublasOperation_t op, Scalar factor)
{
    matrix(r, term, op, r->m, r->n);
    scaled_by(term, factor);
    need(r, !r->batch || term->data != r->c.data || !term->access || (op == CUBLAS_OP_N && term->ld == r->c.ld),
         "in place, a matrix must have C's leading dimension and not be transposed");
}

void check_geam(Request *r)
{
    check_modes_and_sizes(r);
    matrix(r, &r->c, CUBLAS_OP_N, r->m, r->n);
    take_scalars(r);
    check_term(r, &r->a, r->transa, r->alpha);
    check_term(r, &r->b, r->transb, r->beta);
    r->c.access = WRITTEN;
    r->precision = r->c.type;
}

void check_dgmm(Request *r)
{
    check_modes_and_sizes(r);
    matrix(r, &r->a, CUBLAS_OP_N, r->m, r->n);
    matrix(r, &r->c, CUBLAS_OP_N, r->m, r->n);
    shape(&r->x, 1, r->side == CUBLAS_SIDE_LEFT ? r->m : r->n);
    r->c.access = WRITTEN;
    r->precision = r->c.type;
}

void check_packing(Request *r)
{
    bool packs = r->family->variant;
    check_modes_and_sizes(r);
    matrix(r, packs ? &r->a : &r->c, CUBLAS_OP_N, r->n, r->n);
    packed(packs ? &r->c : &r->a, r->n);
    r->c.access = WRITTEN;
}

/* ---- LAPACK's routines on batches ---- */

static void check_factors(Request *r, int64_t m)
{
    check_modes_and_sizes(r);
    matrix(r, &r->a, CUBLAS_OP_N, m, r->n);
    per_member(&r->pivots, r->n);
    per_member(&r->infos, 1);
    r->pivots.optional = true;
    r->precision = r->a.type;
}

/* `faults` has an element for each argument after the handle, from which LAPACK would count. */
static void report_argument(Request *r, const bool *faults, size_t count)
{
    const bool *first = memchr(faults, true, count);
    if (r->info)
        *r->info = first ? -(int)(first - faults + 1) : 0;
    need(r, r->info, "info is null");
}
#define REPORT_ARGUMENT(r, ...) report_argument(r, (bool[]){__VA_ARGS__}, sizeof((bool[]){__VA_ARGS__}))

static bool is_short(const Operand *a) { return a->ld < MAX(a->rows, 1); }

void check_getrf(Request *r)
{
    check_factors(r, r->n);
    r->infos.optional = !r->pivots.data;
}

void check_getrs(Request *r)
{
    bool bad_batch = r->batch < 0;
    check_factors(r, r->n);
    matrix(r, &r->b, CUBLAS_OP_N, r->n, r->k);
    REPORT_ARGUMENT(r, !is_operation(r->transa), r->n < 0, r->k < 0, 0, is_short(&r->a), 0, 0, is_short(&r->b), 0,
                    bad_batch);
}

void check_getri(Request *r)
{
    enum { LARGEST_MATINV = 32 };
    check_factors(r, r->n);
    matrix(r, &r->c, CUBLAS_OP_N, r->n, r->n);
    need(r, !r->family->variant || r->n <= LARGEST_MATINV, "n is more than 32");
}

void check_geqrf(Request *r)
{
    bool bad_batch = r->batch < 0;
    check_factors(r, r->m);
    shape(&r->y, MIN(r->m, r->n), 1);
    REPORT_ARGUMENT(r, r->m < 0, r->n < 0, 0, is_short(&r->a), 0, 0, bad_batch);
}

void check_gels(Request *r)
{
    bool bad_batch = r->batch < 0;
    check_factors(r, r->m);
    matrix(r, &r->c, CUBLAS_OP_N, r->m, r->k);
    REPORT_ARGUMENT(r, !is_operation(r->transa), r->m < 0, r->n < 0, r->k < 0, 0, is_short(&r->a), 0, is_short(&r->c),
                    0, 0, bad_batch);
    demand(r, r->transa == CUBLAS_OP_N && r->m >= r->n, CUBLAS_STATUS_NOT_SUPPORTED,
           "the system is transposed or underdetermined");
    r->infos.optional = true;
}

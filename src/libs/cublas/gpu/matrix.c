/* Levels 2 and 3 and their extensions as kernels. */
#include "libs/cublas/gpu/steps.h"

static bool is_upper(const Request *r) { return r->uplo == CUBLAS_FILL_MODE_UPPER; }
static Mirror mirror_of(const Request *r) { return r->family->variant ? HERMITIAN : SYMMETRIC; }

/* The triangle of an operand that the routine uses. One that has no `ld` is packed. */
static View triangle_of(const Request *r, const Operand *a)
{
    View v = view_triangle(view_of(a), is_upper(r), r->diag == CUBLAS_DIAG_UNIT);
    v.packing = a->ld ? UNPACKED : is_upper(r) ? PACKED_UPPER : PACKED_LOWER;
    v.order = r->n;
    return v;
}

/* ---- Level 2 ---- */

/* op(A). The parameters that a routine has tell how its matrix is stored. */
static View level2_matrix(const Request *r)
{
    View a = has(r, HAS_UPLO) ? triangle_of(r, &r->a) : view_of(&r->a);
    if (has(r, HAS_K | HAS_KL)) {
        a.below = MIN(a.below, has(r, HAS_K) ? r->k : r->kl);
        a.above = MIN(a.above, has(r, HAS_K) ? r->k : r->ku);
        a.offset = a.above;
        a.column_step--;
    }
    if (has(r, HAS_UPLO) && !has(r, HAS_DIAG))
        a.mirror = mirror_of(r);
    return view_under(r->transa, a);
}

void queue_gemv(Steps *steps, const Request *r)
{
    step_multiply(steps, r->y.columns, r->x.columns, r->alpha, level2_matrix(r), view_of_vector(&r->x), r->beta,
                  view_of_vector(&r->y));
}

/* A += alpha x y', and for a triangle with two vectors also its mirror image. */
static void update_matrix(Steps *steps, const Request *r)
{
    bool conjugates = r->family->variant, twice = has(r, HAS_UPLO) && r->y.access;
    View x = view_of_vector(&r->x), y = r->y.access ? view_of_vector(&r->y) : x;
    step_combine(steps,
                 (CombineJob){r->x.columns, r->n, factor_from(r->alpha), factor_from(twice ? r->alpha : scalar_of(0)),
                              x, view_transposed(y, conjugates), y, view_transposed(x, conjugates), level2_matrix(r),
                              .adds = true, .conjugates_beta = conjugates});
}

void queue_level2(Steps *steps, const Request *r)
{
    View x = view_of_vector(&r->x);
    if (r->a.access == UPDATED)
        update_matrix(steps, r);
    else if (!has(r, HAS_DIAG))
        queue_gemv(steps, r);
    else if (r->family->variant)
        step_solve(steps, r->n, 1, level2_matrix(r), x);
    else
        step_multiply(steps, r->n, r->n, scalar_of(1), level2_matrix(r), step_copy_aside(steps, r->n, 1, x),
                      scalar_of(0), x);
}

void queue_syr2(Steps *steps, const Request *r) { update_matrix(steps, r); }

/* ---- Products ---- */

void queue_gemm(Steps *steps, const Request *r)
{
    step_product(steps, r->m, r->n, r->k, r->alpha, view_under(r->transa, view_of(&r->a)),
                 view_under(r->transb, view_of(&r->b)), r->beta, view_of(&r->c));
}

/* A square matrix is written out in full, and then the product is a general one. */
static void multiply_on_side(Steps *steps, const Request *r, View square, View b, Scalar beta)
{
    bool left = r->side == CUBLAS_SIDE_LEFT;
    int64_t order = left ? r->m : r->n;
    if (may_count(r->alpha) && square.data)
        square = step_copy_aside(steps, order, order, square);
    step_product(steps, r->m, r->n, order, r->alpha, left ? square : b, left ? b : square, beta, view_of(&r->c));
}

void queue_symm(Steps *steps, const Request *r)
{
    View a = triangle_of(r, &r->a);
    a.mirror = mirror_of(r);
    multiply_on_side(steps, r, a, view_of(&r->b), r->beta);
}

void queue_triangular(Steps *steps, const Request *r)
{
    View a = view_under(r->transa, triangle_of(r, &r->a)), b = view_of(&r->b);
    if (!r->family->variant) {
        bool in_place = r->b.data == r->c.data && may_count(r->alpha);
        multiply_on_side(steps, r, a, in_place ? step_copy_aside(steps, r->m, r->n, b) : b, scalar_of(0));
        return;
    }
    if (r->alpha.pointer || r->alpha.value != 1)
        step_scale(steps, r->m, r->n, r->alpha, b, b);
    if (!may_count(r->alpha) || !a.data)
        return;
    if (r->side == CUBLAS_SIDE_LEFT)
        step_solve(steps, r->m, r->n, a, b);
    else
        step_solve(steps, r->n, r->m, view_transposed(a, false), view_transposed(b, false));
}

/* ---- Updates of a triangle ---- */

/* For a Hermitian result: the imaginary parts of its diagonal are not read, and are left 0. */
static void make_diagonal_real(Steps *steps, const Request *r)
{
    if (!r->family->variant)
        return;
    View parts =
        view_of_vector(&(Operand){.data = r->c.data, .type = element_real_type(r->c.type), .ld = 2 * (r->c.ld + 1)});
    parts.offset = 1;
    step_scale(steps, r->n, 1, scalar_of(0), parts, parts);
}

/* c = alpha a b' + beta c. T and C both mean the transposition that suits the routine. */
static void update_rank(Steps *steps, const Request *r, Scalar alpha, const Operand *a, const Operand *b, Scalar beta)
{
    bool hermitian = r->family->variant, plain = r->transa == CUBLAS_OP_N;
    step_product(steps, r->n, r->n, r->k, alpha, plain ? view_of(a) : view_transposed(view_of(a), hermitian),
                 plain ? view_transposed(view_of(b), hermitian) : view_of(b), beta, triangle_of(r, &r->c));
}

static Scalar conjugate_of(Steps *steps, Scalar scalar)
{
    if (!scalar.pointer)
        return scalar_of(conj(scalar.value));
    View alone = view_of(&(Operand){.data = (void *)scalar.pointer, .type = scalar.type});
    return (Scalar){.pointer = step_copy_aside(steps, 1, 1, view_transposed(alone, true)).data,
                    .type = steps->precision};
}

void queue_rank_k(Steps *steps, const Request *r)
{
    make_diagonal_real(steps, r);
    update_rank(steps, r, r->alpha, &r->a, r->b.ld ? &r->b : &r->a, r->beta);
    make_diagonal_real(steps, r);
}

void queue_rank_2k(Steps *steps, const Request *r)
{
    queue_rank_k(steps, r);
    update_rank(steps, r, r->family->variant ? conjugate_of(steps, r->alpha) : r->alpha, &r->b, &r->a, scalar_of(1));
    make_diagonal_real(steps, r);
}

/* ---- Extensions ---- */

void queue_geam(Steps *steps, const Request *r)
{
    step_combine(steps, (CombineJob){r->m, r->n, factor_from(r->alpha), factor_from(r->beta),
                                     .a = view_under(r->transa, view_of(&r->a)),
                                     .b = view_under(r->transb, view_of(&r->b)), .c = view_of(&r->c)});
}

void queue_dgmm(Steps *steps, const Request *r)
{
    View x = view_of_vector(&r->x);
    step_combine(steps,
                 (CombineJob){r->m, r->n, factor_constant(1), .a = view_of(&r->a),
                              .x = r->side == CUBLAS_SIDE_LEFT ? x : view_transposed(x, false), .c = view_of(&r->c)});
}

void queue_packing(Steps *steps, const Request *r)
{
    step_scale(steps, r->n, r->n, scalar_of(1), triangle_of(r, &r->a), triangle_of(r, &r->c));
}

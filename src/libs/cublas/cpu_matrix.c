/* Levels 2 and 3 and their extensions on the CPU. */
#include "libs/common/gemm.h"
#include "libs/cublas/request.h"

#include <stdlib.h>
#include <string.h>

enum { SHARE_UNIT = 16 };

#define BLAS(r, ...) FORTRAN_FORMS(&(r)->family->blas, (r)->precision, __VA_ARGS__)

static void copy_matrix(int64_t m, int64_t n, Number factor, Matrix from, Matrix to)
{
    matrix_add(&(MatrixSum){m, n, element_precision(to.type), factor, 0, from, from, to});
}

/* ---- Products ---- */

void cpu_gemm(const Request *r)
{
    gemm_run(&(Gemm){r->m, r->n, r->k, r->precision, r->alpha.value, r->beta.value,
                     matrix_under(r->transa, as_matrix(&r->a)), matrix_under(r->transb, as_matrix(&r->b)),
                     as_matrix(&r->c)});
}

void cpu_gemv(const Request *r)
{
    Matrix x = as_column(&r->x), y = as_column(&r->y);
    x.column_step = r->x.ld == 1 ? r->x.columns : 1; /* Never used, but it lets OpenBLAS take them as they lie. */
    y.column_step = r->y.ld == 1 ? r->y.columns : 0;
    gemm_run(&(Gemm){r->y.columns, 1, r->x.columns, r->precision, r->alpha.value, r->beta.value,
                     matrix_under(r->transa, as_matrix(&r->a)), x, y});
}

/* ---- The rest of level 2 ---- */

typedef struct {
    const void *list[FORTRAN_MAX_ARGUMENTS];
    int integers[FORTRAN_MAX_ARGUMENTS];
    int count;
} Arguments;

static void pass(Arguments *arguments, bool wanted, const void *address)
{
    if (wanted)
        arguments->list[arguments->count++] = address;
}

static void pass_integer(Arguments *arguments, bool wanted, int64_t value)
{
    if (wanted)
        arguments->integers[arguments->count] = (int)value;
    pass(arguments, wanted, &arguments->integers[arguments->count]);
}

static void pass_operand(Arguments *arguments, bool wanted, const Operand *operand)
{
    pass(arguments, wanted, operand->data);
    pass_integer(arguments, wanted && operand->ld, operand->ld); /* A packed matrix has none. */
}

/* BLAS takes the parameters that cuBLAS does, and all its routines take them in one order. */
void cpu_level2(const Request *r)
{
    Element alpha = element_of(r->precision, r->alpha.value), beta = element_of(r->precision, r->beta.value);
    bool updates_matrix = r->a.access == UPDATED;
    Arguments arguments = {0};
    pass(&arguments, has(r, HAS_UPLO), uplo_letter(r));
    pass(&arguments, has(r, HAS_TRANS), trans_letter(r));
    pass(&arguments, has(r, HAS_DIAG), diag_letter(r));
    pass_integer(&arguments, has(r, HAS_M), r->m);
    pass_integer(&arguments, true, r->n);
    pass_integer(&arguments, has(r, HAS_K), r->k);
    pass_integer(&arguments, has(r, HAS_KL), r->kl);
    pass_integer(&arguments, has(r, HAS_KL), r->ku);
    pass(&arguments, has(r, HAS_ALPHA), &alpha);
    pass_operand(&arguments, !updates_matrix, &r->a);
    pass_operand(&arguments, true, &r->x);
    pass(&arguments, has(r, HAS_BETA), &beta);
    pass_operand(&arguments, r->y.access, &r->y);
    pass_operand(&arguments, updates_matrix, &r->a);
    fortran_call(&r->family->blas, r->precision, arguments.list, (size_t)arguments.count);
}

/* ---- Updates of a triangle, which are made of general products ---- */

enum { SMALL_TRIANGLE = 32 }; /* Its square fits in a Line. */

/* The triangle of a square product's result. A Hermitian one has a real diagonal. */
typedef struct {
    Gemm product;
    bool upper, hermitian;
} Triangle;

static Gemm block_of(Gemm g, int64_t row, int64_t column, int64_t m, int64_t n)
{
    return (Gemm){m,
                  n,
                  g.k,
                  g.precision,
                  g.alpha,
                  g.beta,
                  matrix_from(g.a, row, 0),
                  matrix_from(g.b, 0, column),
                  matrix_from(g.c, row, column)};
}

/* The whole square is computed aside, as the other triangle may not be touched. */
static void update_small_triangle(const Triangle *t)
{
    Gemm g = t->product;
    Line square;
    g.c = matrix_of(&square, g.precision, g.n);
    g.beta = 0;
    gemm_run(&g);
    for (int64_t j = 0; j < g.n; j++) {
        int64_t top = t->upper ? 0 : j;
        void *column = matrix_from(t->product.c, top, j).data, *diagonal = matrix_from(t->product.c, j, j).data;
        if (t->hermitian && t->product.beta != 0)
            element_store(diagonal, g.precision, creal(element_load(diagonal, g.precision)));
        line_combine(g.precision, (size_t)(t->upper ? j + 1 : g.n - j), 1, matrix_from(g.c, top, j).data,
                     t->product.beta, column);
        if (t->hermitian)
            element_store(diagonal, g.precision, creal(element_load(diagonal, g.precision)));
    }
}

static void update_triangle(const void *triangles, size_t index)
{
    const Triangle *t = (const Triangle *)triangles + index;
    int64_t n = t->product.n, first = (int64_t)round_up((uint64_t)n / 2, SHARE_UNIT), rest = n - first;
    if (n <= SMALL_TRIANGLE) {
        update_small_triangle(t);
        return;
    }
    Triangle halves[] = {{block_of(t->product, 0, 0, first, first), t->upper, t->hermitian},
                         {block_of(t->product, first, first, rest, rest), t->upper, t->hermitian}};
    Gemm between = t->upper ? block_of(t->product, 0, first, first, rest) : block_of(t->product, first, 0, rest, first);
    gemm_run(&between);
    if (call_parts((double)first * (double)first * (double)t->product.k) > 1) {
        call_in_parallel(2, update_triangle, halves);
    } else {
        update_triangle(halves, 0);
        update_triangle(halves, 1);
    }
}

/* c = alpha a b' + beta c, where a and b are n by k. */
static void update_rank(const Request *r, Number alpha, Matrix a, Matrix b, Number beta)
{
    bool hermitian = r->family->variant;
    b = matrix_transposed(b);
    b.conjugate ^= hermitian;
    Triangle t = {{r->n, r->n, r->k, r->precision, alpha, beta, a, b, as_matrix(&r->c)},
                  r->uplo == CUBLAS_FILL_MODE_UPPER,
                  hermitian};
    update_triangle(&t, 0);
}

/* T and C both mean the transposition that suits the routine. */
static Matrix factor_of(const Request *r, const Operand *a)
{
    cublasOperation_t transposition = r->family->variant ? CUBLAS_OP_C : CUBLAS_OP_T;
    return matrix_under(r->transa == CUBLAS_OP_N ? CUBLAS_OP_N : transposition, as_matrix(a));
}

void cpu_rank_k(const Request *r)
{
    update_rank(r, r->alpha.value, factor_of(r, &r->a), factor_of(r, r->b.ld ? &r->b : &r->a), r->beta.value);
}

void cpu_rank_2k(const Request *r)
{
    Number alpha = r->alpha.value;
    update_rank(r, alpha, factor_of(r, &r->a), factor_of(r, &r->b), r->beta.value);
    update_rank(r, r->family->variant ? conj(alpha) : alpha, factor_of(r, &r->b), factor_of(r, &r->a), 1);
}

/* BLAS has no complex form. */
void cpu_syr2(const Request *r)
{
    if (!element_is_complex(r->precision)) {
        cpu_level2(r);
        return;
    }
    Request update = *r;
    update.c = r->a;
    update.k = 1;
    update_rank(&update, r->alpha.value, as_column(&r->x), as_column(&r->y), 1);
    update_rank(&update, r->alpha.value, as_column(&r->y), as_column(&r->x), 1);
}

/* ---- A square matrix on one side, which leaves the columns or the rows of the other independent ---- */

typedef struct {
    const Request *request;
    void (*run)(const Request *slice);
    size_t parts;
} Slices;

static void run_slice(const void *context, size_t part)
{
    const Slices *slices = context;
    Request r = *slices->request;
    bool left = r.side == CUBLAS_SIDE_LEFT;
    int64_t *extent = left ? &r.n : &r.m;
    int64_t first = (int64_t)part_start((size_t)*extent, part, slices->parts, SHARE_UNIT);
    *extent = (int64_t)part_start((size_t)*extent, part + 1, slices->parts, SHARE_UNIT) - first;
    r.b.data = matrix_from(as_matrix(&r.b), left ? 0 : first, left ? first : 0).data;
    r.c.data = matrix_from(as_matrix(&r.c), left ? 0 : first, left ? first : 0).data;
    slices->run(&r);
}

static void run_in_slices(const Request *r, void (*run)(const Request *slice))
{
    size_t units = divide_up((uint64_t)(r->side == CUBLAS_SIDE_LEFT ? r->n : r->m), SHARE_UNIT);
    Slices slices = {r, run, MIN(units, call_parts((double)r->m * (double)r->n * (double)r->a.rows))};
    call_in_parallel(slices.parts, run_slice, &slices);
}

static void symm_slice(const Request *r)
{
    BLAS(r, side_letter(r), uplo_letter(r), INT(r->m), INT(r->n), SCALAR(r->precision, r->alpha.value), r->a.data,
         INT(r->a.ld), r->b.data, INT(r->b.ld), SCALAR(r->precision, r->beta.value), r->c.data, INT(r->c.ld));
}

void cpu_symm(const Request *r)
{
    if (r->alpha.value == 0)
        copy_matrix(r->m, r->n, r->beta.value, as_matrix(&r->c), as_matrix(&r->c));
    else
        run_in_slices(r, symm_slice);
}

static void triangular_slice(const Request *r)
{
    BLAS(r, side_letter(r), uplo_letter(r), trans_letter(r), diag_letter(r), INT(r->m), INT(r->n),
         SCALAR(r->precision, r->alpha.value), r->a.data, INT(r->a.ld), r->c.data, INT(r->c.ld));
}

/* BLAS works in place, as trsm does here. trmm has a C of its own. */
void cpu_triangular(const Request *r)
{
    Request in_place = *r;
    if (!r->c.access)
        in_place.c = r->b;
    if (r->alpha.value == 0 || in_place.c.data != r->b.data)
        copy_matrix(r->m, r->n, r->alpha.value != 0, as_matrix(&r->b), as_matrix(&in_place.c));
    if (r->alpha.value != 0)
        run_in_slices(&in_place, triangular_slice);
}

/* ---- Extensions ---- */

void cpu_geam(const Request *r)
{
    matrix_add(&(MatrixSum){r->m, r->n, r->precision, r->alpha.value, r->beta.value,
                            matrix_under(r->transa, as_matrix(&r->a)), matrix_under(r->transb, as_matrix(&r->b)),
                            as_matrix(&r->c)});
}

static void dgmm_column(const void *request, size_t index)
{
    const Request *r = request;
    int64_t j = (int64_t)index;
    Line room, product;
    for (int64_t i = 0; i < r->m; i += LINE_LENGTH) {
        size_t count = (size_t)MIN(r->m - i, LINE_LENGTH);
        Matrix x = matrix_from(as_column(&r->x), r->side == CUBLAS_SIDE_LEFT ? i : j, 0);
        x.row_step = r->side == CUBLAS_SIDE_LEFT ? x.row_step : 0;
        line_load(&product, r->precision, matrix_from(as_matrix(&r->a), i, j), count);
        line_multiply(r->precision, count, line_of(x, r->precision, count, &room), &product);
        line_store(matrix_from(as_matrix(&r->c), i, j), &product, r->precision, count);
    }
}

void cpu_dgmm(const Request *r) { call_in_parallel((size_t)r->n, dgmm_column, r); }

void cpu_packing(const Request *r)
{
    bool packs = r->family->variant, upper = r->uplo == CUBLAS_FILL_MODE_UPPER;
    char *packed = packs ? r->c.data : r->a.data;
    for (int64_t j = 0; j < r->n; j++) {
        char *column = matrix_from(as_matrix(packs ? &r->a : &r->c), upper ? 0 : j, j).data;
        size_t size = (size_t)(upper ? j + 1 : r->n - j) * element_size(r->a.type);
        memcpy(packs ? packed : column, packs ? column : packed, size);
        packed += size;
    }
}

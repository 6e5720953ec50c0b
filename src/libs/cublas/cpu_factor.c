/* LAPACK's routines on the CPU, for one member of a batch. */
#include "libs/common/gemm.h"
#include "libs/cublas/request.h"

#include <stdlib.h>

static Number entry(const Operand *a, int64_t i, int64_t j)
{
    return element_load(matrix_from(as_matrix(a), i, j).data, a->type);
}

static void report(const Request *r, int info)
{
    if (r->infos.data)
        *(int *)r->infos.data = info;
}

/* From 1, or 0 if there is none. */
static int first_zero_on_diagonal(const Request *r)
{
    for (int i = 0; i < r->n; i++)
        if (entry(&r->a, i, i) == 0)
            return i + 1;
    return 0;
}

static void eliminate_without_pivoting(const Request *r)
{
    Matrix a = as_matrix(&r->a);
    for (int64_t j = 0; j + 1 < r->n; j++) {
        int64_t rest = r->n - j - 1;
        Matrix below = matrix_from(a, j + 1, j);
        Number pivot = entry(&r->a, j, j);
        if (pivot != 0)
            line_combine(r->precision, (size_t)rest, 1 / pivot, below.data, 0, below.data);
        gemm_run(
            &(Gemm){rest, rest, 1, r->precision, -1, 1, below, matrix_from(a, j, j + 1), matrix_from(a, j + 1, j + 1)});
    }
}

void cpu_getrf(const Request *r)
{
    if (r->pivots.data)
        FORTRAN(getrf, r->precision, INT(r->n), INT(r->n), r->a.data, INT(r->a.ld), r->pivots.data, INFO);
    else
        eliminate_without_pivoting(r);
    report(r, first_zero_on_diagonal(r));
}

static void solve(const Request *r, const Operand *b)
{
    int *unpivoted = r->pivots.data ? NULL : call_allocate((size_t)r->n, sizeof(int));
    for (int i = 0; unpivoted && i < r->n; i++)
        unpivoted[i] = i + 1;
    bool plain = r->transa == CUBLAS_OP_C && !element_is_complex(r->precision);
    if (r->pivots.data || unpivoted)
        FORTRAN(getrs, r->precision, plain ? "T" : trans_letter(r), INT(r->n), INT(b->columns), r->a.data, INT(r->a.ld),
                r->pivots.data ?: unpivoted, b->data, INT(b->ld), INFO);
    free(unpivoted);
}

void cpu_getrs(const Request *r) { solve(r, &r->b); }

void cpu_getri(const Request *r)
{
    int info = first_zero_on_diagonal(r);
    report(r, info);
    if (info)
        return;
    Matrix c = as_matrix(&r->c);
    matrix_add(&(MatrixSum){r->n, r->n, r->precision, 0, 0, c, c, c});
    for (int64_t i = 0; i < r->n; i++)
        element_store(matrix_from(c, i, i).data, c.type, 1);
    solve(r, &r->c);
}

/* n is at most 32, so the factors fit in a Line. */
void cpu_matinv(const Request *r)
{
    Line factors;
    int pivots[LINE_LENGTH];
    Request aside = *r;
    aside.a.data = &factors;
    aside.a.ld = r->n;
    aside.pivots.data = pivots;
    matrix_add(&(MatrixSum){r->n, r->n, r->precision, 1, 0, as_matrix(&r->a), as_matrix(&r->a), as_matrix(&aside.a)});
    cpu_getrf(&aside);
    cpu_getri(&aside);
}

void cpu_geqrf(const Request *r)
{
    FORTRAN(geqrf, r->precision, INT(r->m), INT(r->n), r->a.data, INT(r->a.ld), r->y.data, WORK, INFO);
}

void cpu_gels(const Request *r)
{
    FORTRAN(gels, r->precision, "N", INT(r->m), INT(r->n), INT(r->k), r->a.data, INT(r->a.ld), r->c.data, INT(r->c.ld),
            WORK, INFO);
    report(r, first_zero_on_diagonal(r));
}

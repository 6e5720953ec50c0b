/* Level 1 on the CPU. Vectors are taken a line at a time, so that one loop serves every type, increment and length. */
#include "libs/cublas/request.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

FortranRoutine srotm_, drotm_;

/* How a vector is shared out depends on its length alone, so a sum does not change with the number of workers. */
enum { MAX_SHARES = 128, LEAST_SHARE = 32 * LINE_LENGTH };

/* Some elements of x and y, in the request's precision. */
typedef struct {
    int64_t first;
    int count;
    void *x, *y;
} Lines;

/* A reduction so far. */
typedef struct {
    Number value;
    int64_t index; /* From 1, or 0 for none. */
} Total;

typedef struct {
    const Request *request;
    void (*step)(const Request *r, Lines lines, Total *total);
    size_t shares;
    Total *totals;
} Walk;

static void *open_line(const Request *r, const Operand *vector, Lines lines, Line *room)
{
    if (!vector->access)
        return NULL;
    Matrix from = matrix_from(as_column(vector), lines.first, 0);
    bool in_place = from.row_step == 1 && from.type == r->precision;
    return in_place || vector->access & READ ? line_of(from, r->precision, (size_t)lines.count, room) : room;
}

static void close_line(const Request *r, const Operand *vector, Lines lines, const void *line)
{
    if (vector->access & WRITTEN)
        line_store(matrix_from(as_column(vector), lines.first, 0), line, r->precision, (size_t)lines.count);
}

static void walk_share(const void *context, size_t share)
{
    const Walk *walk = context;
    const Request *r = walk->request;
    Line x_room, y_room;
    Total total = {0};
    size_t end = part_start((size_t)r->n, share + 1, walk->shares, LINE_LENGTH);
    for (size_t at = part_start((size_t)r->n, share, walk->shares, LINE_LENGTH); at < end; at += LINE_LENGTH) {
        Lines lines = {.first = (int64_t)at, .count = (int)MIN(end - at, LINE_LENGTH)};
        lines.x = open_line(r, &r->x, lines, &x_room);
        lines.y = open_line(r, &r->y, lines, &y_room);
        walk->step(r, lines, &total);
        close_line(r, &r->x, lines, lines.x);
        close_line(r, &r->y, lines, lines.y);
    }
    walk->totals[share] = total;
}

/* Returns the shares' totals, joined in order by `join` if there is one. */
static Total walk_vectors(const Request *r, void (*step)(const Request *, Lines, Total *),
                          void (*join)(const Request *, Total *, Total))
{
    Total totals[MAX_SHARES], total = {0};
    Walk walk = {r, step, MIN(MAX((size_t)r->n / LEAST_SHARE, 1), MAX_SHARES), totals};
    call_in_parallel(walk.shares, walk_share, &walk);
    for (size_t i = 0; join && i < walk.shares; i++)
        join(r, &total, totals[i]);
    return total;
}

static bool is_single(const Request *r) { return element_real_type(r->precision) == CUDA_R_32F; }
static int count_parts(const Request *r, Lines lines) { return lines.count << element_is_complex(r->precision); }

/* ---- Element by element ---- */

#define STEP(name) static void name(const Request *r, Lines l, __attribute__((unused)) Total *total)

STEP(axpy_step) { line_combine(r->precision, (size_t)l.count, r->alpha.value, l.x, 1, l.y); }
STEP(scal_step) { line_combine(r->precision, (size_t)l.count, r->alpha.value, l.x, 0, l.x); }
STEP(copy_step) { memmove(l.y, l.x, (size_t)l.count * element_size(r->precision)); }
STEP(swap_step) { FORTRAN(swap, r->precision, &l.count, l.x, INT(1), l.y, INT(1)); }

STEP(rot_step)
{
    FORTRAN(rot, r->precision, &l.count, l.x, INT(1), l.y, INT(1), SCALAR(r->precision, creal(r->alpha.value)),
            SCALAR(r->precision, r->beta.value));
}

STEP(rotm_step)
{
    double parameters[ROTM_PARAMETERS];
    elements_convert(parameters, r->precision, r->a.access ? r->a.data : r->rotation,
                     r->a.access ? r->a.type : CUDA_R_64F, ROTM_PARAMETERS);
    FORTRAN_FORMS((&(Fortran){.s = srotm_, .d = drotm_}), r->precision, &l.count, l.x, INT(1), l.y, INT(1), parameters);
}

void cpu_axpy(const Request *r)
{
    if (r->alpha.value != 0)
        walk_vectors(r, axpy_step, NULL);
}

void cpu_scal(const Request *r) { walk_vectors(r, scal_step, NULL); }
void cpu_copy(const Request *r) { walk_vectors(r, copy_step, NULL); }
void cpu_swap(const Request *r) { walk_vectors(r, swap_step, NULL); }
void cpu_rot(const Request *r) { walk_vectors(r, rot_step, NULL); }
void cpu_rotm(const Request *r) { walk_vectors(r, rotm_step, NULL); }

/* ---- Reductions ---- */

#define JOIN(name) static void name(__attribute__((unused)) const Request *r, Total *total, Total more)

JOIN(add) { total->value += more.value; }
JOIN(add_squares) { total->value = hypot(creal(total->value), creal(more.value)); }

/* The first of equals wins. */
JOIN(keep_extreme)
{
    double best = creal(total->value), other = creal(more.value);
    if (more.index && (!total->index || (r->family->variant ? other < best : other > best)))
        *total = more;
}

STEP(dot_step)
{
    Element sum;
    bool conjugates = r->family->variant;
    if (!element_is_complex(r->precision)) {
        total->value += is_single(r) ? cblas_sdot(l.count, l.x, 1, l.y, 1) : cblas_ddot(l.count, l.x, 1, l.y, 1);
        return;
    }
    if (is_single(r))
        (conjugates ? cblas_cdotc_sub : cblas_cdotu_sub)(l.count, l.x, 1, l.y, 1, &sum);
    else
        (conjugates ? cblas_zdotc_sub : cblas_zdotu_sub)(l.count, l.x, 1, l.y, 1, &sum);
    total->value += element_load(&sum, r->precision);
}

STEP(asum_step)
{
    total->value += is_single(r) ? cblas_sasum(count_parts(r, l), l.x, 1) : cblas_dasum(count_parts(r, l), l.x, 1);
}

/* The plain sum of squares is fast, and serves unless it comes near the ends of the range. */
STEP(nrm2_step)
{
    int count = count_parts(r, l);
    double squares = is_single(r) ? cblas_dsdot(count, l.x, 1, l.x, 1) : cblas_ddot(count, l.x, 1, l.x, 1);
    double limit = is_single(r) ? 0x1p80 : 0x1p900, norm = sqrt(squares);
    if (squares > limit || squares < 1 / limit)
        norm = is_single(r) ? cblas_snrm2(count, l.x, 1) : cblas_dnrm2(count, l.x, 1);
    add_squares(r, total, (Total){norm, 0});
}

/* A complex number's size is |re| + |im| here. */
STEP(search_step)
{
    double parts[2 * LINE_LENGTH];
    bool is_complex = element_is_complex(r->precision), single = is_single(r);
    elements_convert(parts, CUDA_R_64F, l.x, element_real_type(r->precision), (size_t)count_parts(r, l));
    for (int64_t i = 0; i < l.count; i++) {
        double size = is_complex ? fabs(parts[2 * i]) + fabs(parts[2 * i + 1]) : fabs(parts[i]);
        keep_extreme(r, total, (Total){single ? (float)size : size, l.first + i + 1});
    }
}

static void store(const Operand *scalar, Number value) { element_store(scalar->data, scalar->type, value); }
static Number load(const Operand *scalar) { return element_load(scalar->data, scalar->type); }

void cpu_dot(const Request *r) { store(&r->result, walk_vectors(r, dot_step, add).value); }
void cpu_asum(const Request *r) { store(&r->result, walk_vectors(r, asum_step, add).value); }
void cpu_nrm2(const Request *r) { store(&r->result, walk_vectors(r, nrm2_step, add_squares).value); }

void cpu_search(const Request *r)
{
    int64_t index = walk_vectors(r, search_step, keep_extreme).index;
    if (r->index_64)
        *(int64_t *)r->result.data = index;
    else
        *(int *)r->result.data = (int)index;
}

/* ---- Making rotations ---- */

/* The length takes the sign of the larger of a and b, and b is left with a number from which c and s can be rebuilt. */
static void real_rotg(const Request *r, double a, double b)
{
    bool a_larger = fabs(a) > fabs(b);
    double length = copysign(hypot(a, b), a_larger ? a : b);
    double c = length != 0 ? a / length : 1, s = length != 0 ? b / length : 0;
    store(&r->a, length);
    store(&r->b, a_larger || length == 0 ? s : c != 0 ? 1 / c : 1);
    store(&r->c, c);
    store(&r->x, s);
}

void cpu_rotg(const Request *r)
{
    Number a = load(&r->a), b = load(&r->b);
    if (!element_is_complex(r->a.type)) {
        real_rotg(r, creal(a), creal(b));
        return;
    }
    double length = hypot(cabs(a), cabs(b));
    store(&r->a, a == 0 ? b : a / cabs(a) * length);
    store(&r->c, a == 0 ? 0 : cabs(a) / length);
    store(&r->x, a == 0 ? 1 : a / cabs(a) * conj(b) / length);
}

/* The flag that comes first in the parameters says which of the others are implied, and those are left alone. */
void cpu_rotmg(const Request *r)
{
    double d1 = creal(load(&r->a)), d2 = creal(load(&r->b)), x1 = creal(load(&r->x)), parameters[ROTM_PARAMETERS];
    elements_convert(parameters, CUDA_R_64F, r->c.data, r->c.type, ROTM_PARAMETERS);
    cblas_drotmg(&d1, &d2, &x1, creal(load(&r->y)), parameters);
    elements_convert(r->c.data, r->c.type, parameters, CUDA_R_64F, ROTM_PARAMETERS);
    store(&r->a, d1);
    store(&r->b, d2);
    store(&r->x, x1);
}

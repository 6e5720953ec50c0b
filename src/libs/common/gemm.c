/* The result is cut into tiles, and each worker has OpenBLAS compute whole tiles. An operand that OpenBLAS cannot read
 * as it lies is converted a panel at a time, which costs a few percent as each element is used hundreds of times. */
#include "libs/common/gemm.h"

#include "libs/common/fortran.h"

#include <limits.h>
#include <pthread.h>
#include <string.h>

enum {
    ROW_UNIT = 16, /* Tiles begin at multiples of these, which suit OpenBLAS's register blocks. */
    COLUMN_UNIT = 12,
    PANEL_DEPTH = 448,
    LINES_AHEAD = 2,
    CACHE_LINE = 64,
    LARGEST_SIDE = 1 << 30, /* Of a tile that needs no buffer. */
    BUFFER_SIZE = 5 << 20,  /* Holds a tile or a panel whose side is limited by buffered_side. */
};

static size_t buffered_side(cudaDataType precision) { return precision == CUDA_R_32F ? LINE_LENGTH : LINE_LENGTH / 2; }

/* ---- Buffers, which are kept since touching fresh pages would cost more than converting does ---- */

typedef struct Buffers {
    _Alignas(64) char a[BUFFER_SIZE], b[BUFFER_SIZE], c[BUFFER_SIZE];
    struct Buffers *next;
} Buffers;

static pthread_mutex_t spare_lock = PTHREAD_MUTEX_INITIALIZER;
static Buffers *spare;

static Buffers *take_buffers(void)
{
    pthread_mutex_lock(&spare_lock);
    Buffers *buffers = spare;
    if (buffers)
        spare = buffers->next;
    pthread_mutex_unlock(&spare_lock);
    return buffers ?: call_allocate(1, sizeof *buffers);
}

static void return_buffers(Buffers *buffers)
{
    pthread_mutex_lock(&spare_lock);
    buffers->next = spare;
    spare = buffers;
    pthread_mutex_unlock(&spare_lock);
}

/* ---- One tile ---- */

/* A matrix as BLAS takes it; `operation` is 0 if it cannot. */
typedef struct {
    void *data;
    char operation;
    int leading;
} Native;

static Native as_native(Matrix a, cudaDataType precision, int64_t rows, int64_t columns)
{
    bool conjugate = a.conjugate && element_is_complex(precision);
    if (a.type != precision)
        return (Native){0};
    if (a.row_step == 1 && !conjugate && a.column_step >= rows && a.column_step <= INT_MAX)
        return (Native){a.data, 'N', (int)a.column_step};
    if (a.column_step == 1 && a.row_step >= columns && a.row_step <= INT_MAX)
        return (Native){a.data, conjugate ? 'C' : 'T', (int)a.row_step};
    return (Native){0};
}

/* A panel's lines are too short and too far apart for the hardware to see them coming. */
static void prefetch(const char *start, size_t size)
{
    for (size_t at = 0; at < size; at += CACHE_LINE)
        __builtin_prefetch(start + at);
}

/* Converts along whichever direction is contiguous. */
static Native make_native(Matrix a, cudaDataType precision, int64_t rows, int64_t columns, void *buffer)
{
    Native native = as_native(a, precision, rows, columns);
    if (native.operation)
        return native;
    bool by_rows = a.row_step != 1 && a.column_step == 1;
    int64_t length = by_rows ? columns : rows, lines = by_rows ? rows : columns;
    int64_t leading = (int64_t)round_up((uint64_t)length, ROW_UNIT) | ROW_UNIT; /* Odd, to spread over cache sets. */
    Matrix from = by_rows ? matrix_transposed(a) : a;
    for (int64_t i = 0; i < lines; i++) {
        if (from.row_step == 1 && i + LINES_AHEAD < lines)
            prefetch(matrix_from(from, 0, i + LINES_AHEAD).data, (size_t)length * element_size(a.type));
        line_load(element_at(buffer, precision, i * leading), precision, matrix_from(from, 0, i), (size_t)length);
    }
    return (Native){buffer, by_rows ? 'T' : 'N', (int)leading};
}

static void multiply(const Gemm *g, int64_t depth, Native a, Native b, Number beta, Native c)
{
    cudaDataType type = g->precision;
    bool transposed = a.operation != 'N';
    if (g->n == 1 && b.operation != 'C' && beta == 1) /* Whether gemv clears NaN when beta is 0 varies by release. */
        FORTRAN(gemv, type, &a.operation, INT(transposed ? depth : g->m), INT(transposed ? g->m : depth),
                SCALAR(type, g->alpha), a.data, &a.leading, b.data, INT(b.operation == 'N' ? 1 : b.leading),
                SCALAR(type, beta), c.data, INT(1));
    else
        FORTRAN(gemm, type, &a.operation, &b.operation, INT(g->m), INT(g->n), INT(depth), SCALAR(type, g->alpha),
                a.data, &a.leading, b.data, &b.leading, SCALAR(type, beta), c.data, &c.leading);
}

/* `buffers` is NULL if a and b need none. */
static void compute_tile(const Gemm *g, Buffers *buffers)
{
    Native c = as_native(g->c, g->precision, g->m, g->n);
    int64_t k = g->alpha == 0 ? 0 : g->k;
    Number beta = g->beta;
    if (beta == 0 && (g->n == 1 || k == 0)) {
        for (int64_t j = 0; j < g->n; j++)
            memset(matrix_from(g->c, 0, j).data, 0, (size_t)g->m * element_size(g->precision));
        beta = 1;
    }
    size_t panels = divide_up((uint64_t)k, buffers ? PANEL_DEPTH : LARGEST_SIDE);
    for (size_t i = 0; i < panels; i++) {
        int64_t from = (int64_t)part_start((size_t)k, i, panels, ROW_UNIT);
        int64_t depth = (int64_t)part_start((size_t)k, i + 1, panels, ROW_UNIT) - from;
        Native a = make_native(matrix_from(g->a, 0, from), g->precision, g->m, depth, buffers ? buffers->a : NULL);
        Native b = make_native(matrix_from(g->b, from, 0), g->precision, depth, g->n, buffers ? buffers->b : NULL);
        multiply(g, depth, a, b, i ? 1 : beta, c);
    }
}

/* ---- All tiles ---- */

typedef struct {
    const Gemm *gemm;
    void (*finish)(const void *context, GemmPiece piece); /* Or NULL, to compute in place. */
    const void *context;
    bool converts;
    size_t down, across;
} Tiling;

static void run_tile(const void *context, size_t item)
{
    const Tiling *t = context;
    Gemm g = *t->gemm;
    size_t i = item % t->down, j = item / t->down;
    int64_t row = (int64_t)part_start((size_t)g.m, i, t->down, ROW_UNIT);
    int64_t column = (int64_t)part_start((size_t)g.n, j, t->across, COLUMN_UNIT);
    g.m = (int64_t)part_start((size_t)g.m, i + 1, t->down, ROW_UNIT) - row;
    g.n = (int64_t)part_start((size_t)g.n, j + 1, t->across, COLUMN_UNIT) - column;
    g.a = matrix_from(g.a, row, 0);
    g.b = matrix_from(g.b, 0, column);

    Buffers *buffers = NULL;
    if ((t->converts || t->finish) && !(buffers = take_buffers()))
        return;
    g.c = t->finish ? matrix_of(buffers->c, g.precision, (int64_t)round_up((uint64_t)g.m, ROW_UNIT) | ROW_UNIT)
                    : matrix_from(g.c, row, column);
    g.beta = t->finish ? 0 : g.beta;
    compute_tile(&g, t->converts ? buffers : NULL);
    for (int64_t done = 0; t->finish && done < g.n; done++)
        t->finish(t->context, (GemmPiece){row, column + done, (size_t)g.m, matrix_from(g.c, 0, done).data});
    if (buffers)
        return_buffers(buffers);
}

/* As many tiles as workers, as near square as may be, since each tile packs its own share of a and b. */
static void choose_tiles(Tiling *t)
{
    const Gemm *g = t->gemm;
    double m = (double)g->m, n = (double)g->n, k = (double)g->k;
    size_t parts = call_parts(m * n * k + 4 * (m + n) * k + 4 * m * n);
    t->down = 1;
    t->across = parts;
    for (size_t down = 2; down <= parts; down++) {
        size_t across = parts / down;
        if (down * across == parts &&
            m / (double)down + n / (double)across < m / (double)t->down + n / (double)t->across) {
            t->down = down;
            t->across = across;
        }
    }
    size_t side = t->converts || t->finish ? buffered_side(g->precision) : LARGEST_SIDE;
    t->down = MIN(round_up(divide_up((uint64_t)g->m, side), t->down), divide_up((uint64_t)g->m, ROW_UNIT));
    t->across = MIN(round_up(divide_up((uint64_t)g->n, side), t->across), divide_up((uint64_t)g->n, COLUMN_UNIT));
}

void gemm_in_pieces(const Gemm *gemm, void (*finish)(const void *context, GemmPiece piece), const void *context)
{
    Tiling tiling = {.gemm = gemm, .finish = finish, .context = context};
    tiling.converts = !as_native(gemm->a, gemm->precision, gemm->m, gemm->k).operation ||
                      !as_native(gemm->b, gemm->precision, gemm->k, gemm->n).operation;
    choose_tiles(&tiling);
    call_in_parallel(tiling.down * tiling.across, run_tile, &tiling);
}

static void add_to_c(const void *context, GemmPiece piece)
{
    const Gemm *g = context;
    Matrix c = matrix_from(g->c, piece.row, piece.column);
    Line room;
    if (g->beta != 0)
        line_combine(g->precision, piece.count, g->beta, line_of(c, g->precision, piece.count, &room), 1, piece.line);
    line_store(c, piece.line, g->precision, piece.count);
}

void gemm_run(const Gemm *gemm)
{
    Gemm g = *gemm;
    if (g.c.row_step != 1 && g.c.column_step == 1)
        g = (Gemm){g.n,
                   g.m,
                   g.k,
                   g.precision,
                   g.alpha,
                   g.beta,
                   matrix_transposed(g.b),
                   matrix_transposed(g.a),
                   matrix_transposed(g.c)};
    if (g.alpha == 0 || g.k == 0)
        matrix_add(&(MatrixSum){g.m, g.n, g.precision, g.beta, 0, g.c, g.c, g.c});
    else
        gemm_in_pieces(&g, as_native(g.c, g.precision, g.m, g.n).operation == 'N' ? NULL : add_to_c, &g);
}

/* What cuSPARSE's entry points hand to an executor once the arguments are checked. Each run_ function takes the
 * structure above it, as call_run gives it. */
#pragma once
#include "libs/cusparse/operands.h"

/* ---- A sparse vector with a dense one ---- */

typedef struct {
    SparseVector x;
    Dense y;
    Scalar alpha, beta; /* Or the cosine and the sine. */
    bool conjugate;
    void *result;
    cudaDataType result_type;
    Dense matrix;
} VectorTask;

void run_axpby(const void *task);
void run_gather(const void *task);
void run_scatter(const void *task);
void run_rotation(const void *task);
void run_dot(const void *task);
void run_gemvi(const void *task); /* y = alpha matrix x + beta y */

/* ---- Products with dense operands ---- */

typedef struct {
    Sparse a;
    cusparseOperation_t op;
    Dense b, c;
    Scalar alpha, beta;
    cudaDataType precision;
} ProductTask;

void run_product(const void *task);         /* c = alpha op(a) b + beta c */
void run_sampled_product(const void *task); /* a = alpha b c + beta a, where a has entries */

/* What run_product does, as kernels (gpu/). A product by rows that is `repeatable` uses no atomic sums. */
CUresult queue_product(const ProductTask *task, bool repeatable, CUstream stream);

/* ---- Two sparse matrices ---- */

typedef struct {
    int64_t products; /* Of two entries. */
    int64_t bound;    /* On the entries of the result. */
    int64_t entries;
} Tally;

/* The buffer holds the offsets of the result's rows. With `staged`, it also has room for that many entries. */
typedef struct {
    Sparse a, b, c;
    Scalar alpha, beta;
    void *buffer;
    int64_t staged;
    Tally *tally;
    int *total;
} PairTask;

size_t spgemm_buffer_size(const Sparse *c, int64_t staged);
void run_spgemm_estimate(const void *task); /* Fills in the tally's products and bound. */
void run_spgemm_count(const void *task);    /* Fills in the buffer, and the tally's entries. */
void run_spgemm_copy(const void *task);     /* Makes all of c. */
void run_spgemm_pattern(const void *task);  /* Makes c's offsets and columns. */
void run_spgemm_values(const void *task);   /* Makes the values for c's pattern, without the buffer. */
void run_sum_count(const void *task);       /* The offsets and the total of c = alpha a + beta b. */
void run_sum(const void *task);

/* ---- Triangular systems and incomplete factors ---- */

enum { NO_PIVOT = -1 };

/* op(a) x = alpha b. The analysis leaves a copy of op(a)'s triangle in the buffer, which is all that a solve reads. */
typedef struct {
    Sparse a;
    cusparseOperation_t op;
    Dense b, x;
    Scalar alpha;
    void *buffer;
    const void *new_values;
    bool diagonal_only;
    int *pivot;
} SolveTask;

size_t triangle_size(const Sparse *a);
void run_analysis(const void *task);
void run_update(const void *task);
void run_solve(const void *task);
void run_solve_once(const void *task); /* Analyses too, in memory of its own, and sets the pivot. */

typedef struct {
    Sparse a;
    bool cholesky, boosts;
    Scalar tolerance, boost;
    int *pivot; /* Gets the first row of blocks with a zero on the diagonal, counted from a's base. */
} FactorTask;

void run_find_missing_pivot(const void *task);
void run_factor(const void *task);

enum { MAX_DIAGONALS = 5 };

/* Element i of system s is at i * step + s * stride, or s * x_stride in x. */
typedef struct {
    int reach;                            /* The diagonals on each side of the main one. */
    const void *diagonals[MAX_DIAGONALS]; /* From the lowest. */
    void *x;
    cudaDataType type;
    int64_t size, systems, step, stride, x_stride;
} BandTask;

void run_band_solve(const void *task);

/* ---- Conversions ---- */

typedef struct {
    Sparse from, to;
    Dense dense;
    size_t value_size; /* For transposing, and 0 to leave the values alone. */
    double tolerance;
    Indices counts; /* Of each line. */
    Indices total;
    int *permutation;
} ConversionTask;

void run_to_dense(const void *task);      /* from -> dense */
void run_count_dense(const void *task);   /* dense -> whichever are set of counts, total and to's offsets, by rows */
void run_from_dense(const void *task);    /* dense -> to, by rows */
void run_transpose(const void *task);     /* from -> to */
void run_count_blocks(const void *task);  /* from -> total and to's offsets */
void run_reblock(const void *task);       /* from -> to, whose blocks have another shape */
void run_count_large(const void *task);   /* from -> counts and total of the entries above the tolerance */
void run_keep_large(const void *task);    /* from and counts -> to */
void run_compress_rows(const void *task); /* COO's rows -> offsets */
void run_expand_rows(const void *task);   /* offsets -> COO's rows */
void run_sort(const void *task);          /* Sorts to's indices, and the permutation with them. */
void run_identity(const void *task);      /* The permutation of to's entries that moves none. */

typedef struct {
    const int *from;
    int *to;
} CopyTask;

void run_copy_int(const void *task);

/* The steps from which routines on matrices are put together. Each is queued for the whole batch.
 * After a failure the later steps do nothing, and steps_end returns it. */
#pragma once
#include "libs/common/kernels.h"
#include "libs/cublas/gpu/jobs.h"
#include "libs/cublas/request.h"
#include "libs/gemm/gemm.h"

enum { MOST_TEMPORARIES = 5 };

struct Steps {
    CUstream stream;
    cudaDataType precision;
    int64_t batch;
    bool tf32;
    CUresult result;
    char *workspace; /* What is left of the caller's. */
    size_t workspace_size;
    int temporary_count; /* Those that did not fit there. */
    void *temporaries[MOST_TEMPORARIES];
};

Steps steps_begin(const Request *r, cublasHandle_t handle);
CUresult steps_end(Steps *steps);

/* Launches the kernel of that name in the precision. */
void step_launch(Steps *steps, Kernels *kernels, const char *name, uint64_t blocks, unsigned threads, const void *job);

/* Memory that lasts until steps_end: bytes, or a plain matrix for each member. */
void *step_allocate(Steps *steps, size_t size);
View step_temporary(Steps *steps, int64_t m, int64_t n);

void step_combine(Steps *steps, CombineJob job);
void step_scale(Steps *steps, int64_t m, int64_t n, Scalar factor, View from, View to);
View step_copy_aside(Steps *steps, int64_t m, int64_t n, View from);
void step_multiply(Steps *steps, int64_t m, int64_t n, Scalar alpha, View a, View x, Scalar beta, View y);

/* c = alpha a b + beta c, in the part that c stores. a and b are plain. */
void step_product(Steps *steps, int64_t m, int64_t n, int64_t k, Scalar alpha, View a, View b, Scalar beta, View c);

/* Divides b, which has k columns, by the triangle a of order m. */
void step_solve(Steps *steps, int64_t m, int64_t k, View a, View b);

/* ---- Views ---- */

static inline View view_of(const Operand *o)
{
    return (View){.data = o->data,
                  .row_step = 1,
                  .column_step = o->ld,
                  .stride = o->stride,
                  .below = EVERY_DIAGONAL,
                  .above = EVERY_DIAGONAL,
                  .type = o->type,
                  .listed = o->listed};
}

/* A matrix each of whose columns is the vector. */
static inline View view_of_vector(const Operand *x)
{
    View v = view_of(x);
    v.offset = x->ld < 0 ? (1 - x->columns) * x->ld : 0;
    v.row_step = x->ld;
    v.column_step = 0;
    return v;
}

static inline View view_transposed(View a, bool conjugates)
{
    View t = a;
    t.row_step = a.column_step, t.column_step = a.row_step;
    t.below = a.above, t.above = a.below;
    t.conjugate ^= conjugates;
    return t;
}

static inline View view_under(cublasOperation_t op, View a)
{
    return op == CUBLAS_OP_N ? a : view_transposed(a, op == CUBLAS_OP_C);
}

static inline View view_triangle(View a, bool upper, bool unit)
{
    *(upper ? &a.below : &a.above) = 0;
    a.unit = unit;
    return a;
}

/* The part that begins at this element. */
static inline View view_from(View a, int64_t row, int64_t column)
{
    a.offset += row * a.row_step + column * a.column_step;
    return a;
}

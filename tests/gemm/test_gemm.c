/* The product's kernels against its definition, for each format, on shapes, layouts and epilogues drawn at random. */
#include "gemm/batch.h"
#include "libs/common/library.h"
#include "libs/gemm/gemm.h"

#include <stdio.h>

typedef struct {
    cudaDataType a, b, d, precision;
    bool tf32;
} Types;

/* The last few are large enough for several stages, tiles and waves, and for packing. The CPU device skips those. */
static const struct {
    int m, n, k, batch;
} shapes[] = {{1, 1, 1, 1},         {130, 70, 45, 2},    {33, 200, 130, 1},   {300, 3, 70, 3},
              {20, 24, 1100, 1},    {260, 258, 257, 1},  {256, 512, 300, 3},  {640, 130, 4000, 1},
              {4300, 1100, 140, 1}, {1500, 1400, 70, 1}, {1000, 1000, 300, 1}};
enum { SHAPES_ON_CPU = 6 };

static Matrices matrices_of(const Batch *x)
{
    return (Matrices){{data_of(x), x->type, x->row_step, x->column_step, false}, x->stride, NULL};
}

static Term vector_of(const Batch *x, bool by_row) { return (Term){data_of(x), x->type, by_row, !by_row, .stride = 0}; }

/* The same members, found through an array that the caller frees. */
static void make_indirect(Matrices *x, int64_t batch)
{
    void *members[batch];
    CUdeviceptr array;
    for (int64_t i = 0; i < batch; i++)
        members[i] = element_at(x->first.data, x->first.type, i * x->stride - 1);
    OK(cuMemAlloc(&array, sizeof members));
    OK(cuMemcpyHtoD(array, members, sizeof members));
    x->pointers = (void *const *)array;
    x->first.data = (void *)element_size(x->first.type);
}

static void draw_epilogue(GpuGemm *g, const Batch *bias, const Batch *scales)
{
    bool is_float = g->precision == CUDA_R_32F;
    Epilogue *e = &g->epilogue;
    g->alpha = draw(2) ? scalar_of(2) : (Scalar){data_of(scales), scales->type, 0};
    g->beta = scalar_of(-draw(2));
    e->part = draw(4) ? PART_ALL : (Part)draw(3);
    e->activation = is_float ? (Activation)draw(ACTIVATION_GELU + 1) : ACTIVATION_NONE;
    e->bias = draw(2) ? vector_of(bias, draw(2)) : (Term){0};
    e->a_scales = draw(3) ? (Term){0} : vector_of(scales, draw(2));
    e->gain = draw(5) ? 0 : 2;
}

static Number term_at(const Term *t, const Batch *x, int64_t i, int64_t j, Number absent)
{
    return t->data ? *cell(x, 0, t->row_step ? i : j, 0) : absent;
}

static Number finished(const GpuGemm *g, Number sum, Number c, const Batch *bias, const Batch *scales, int64_t i,
                       int64_t j)
{
    const Epilogue *e = &g->epilogue;
    if ((e->part == PART_LOWER && i < j) || (e->part == PART_UPPER && i > j))
        return c;
    Number alpha = g->alpha.pointer ? *cell(scales, 0, 0, 0) : g->alpha.value;
    Number x =
        alpha * term_at(&e->a_scales, scales, i, j, 1) * sum + g->beta.value * c + term_at(&e->bias, bias, i, j, 0);
    x = e->activation == ACTIVATION_RELU ? fmax(creal(x), 0) : e->activation == ACTIVATION_GELU ? gelu(creal(x)) : x;
    return x * (e->gain ?: 1);
}

static void try_product(const Types *t, int m, int n, int k, int batch, bool bare)
{
    Batch a = batch_of(t->a, m, k, draw(4) ? batch : 1, draw(2), bare || draw(3));
    Batch b = batch_of(t->b, k, n, batch, draw(2), bare || draw(3));
    Batch d = batch_of(t->d, m, n, batch, !draw(3), bare || draw(2));
    Batch bias = batch_of(t->d, MAX(m, n), 1, 1, false, false),
          scales = batch_of(t->precision, MAX(m, n), 1, 1, false, false);
    GpuGemm g = {m,
                 n,
                 k,
                 batch,
                 t->precision,
                 scalar_of(1),
                 scalar_of(0),
                 matrices_of(&a),
                 matrices_of(&b),
                 matrices_of(&d),
                 matrices_of(&d),
                 .tf32 = t->tf32,
                 .fast_accumulation = draw(2)};
    if (!bare)
        draw_epilogue(&g, &bias, &scales);
    if (!bare && batch > 1 && draw(2)) {
        make_indirect(&g.b, batch);
        make_indirect(&g.d, batch);
    }
    OK(gpu_gemm(&g, NULL));

    Number *sums = products_of(&a, &b, batch);
    for (int64_t at = 0; at < (int64_t)m * n * batch; at++) {
        int64_t i = at % m, j = at / m % n, member = at / m / n;
        Number *x = cell(&d, member, i, j);
        *x = finished(&g, sums[at], *x, &bias, &scales, i, j);
    }
    char what[128];
    snprintf(what, sizeof what, "%d of %d x %d x %d, with k's steps %d and %d%s", batch, m, n, k, (int)a.column_step,
             (int)b.row_step, bare ? ", bare" : "");
    expect(&d,
           g.epilogue.activation != ACTIVATION_GELU ? 0
           : element_size(t->d) == 1                ? 0.13
           : element_size(t->d) == 2                ? 8e-3
                                                    : 1e-6,
           what);

    free(sums);
    const Batch *all[] = {&a, &b, &d, &bias, &scales};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        batch_free(all[i]);
    OK(cuMemFree((CUdeviceptr)g.b.pointers));
    OK(cuMemFree((CUdeviceptr)g.d.pointers));
}

static void multiplies(void **state)
{
    for (size_t i = 0; i < (library_on_gpu() ? COUNT_OF(shapes) : SHAPES_ON_CPU); i++)
        for (int round = 0; round < (i < SHAPES_ON_CPU - 1 ? 8 : 2); round++)
            try_product(*state, shapes[i].m, shapes[i].n, shapes[i].k, shapes[i].batch, round % 2 == 0);
}

static void a_factor_of_zero_hides_nans(void **state)
{
    Batch a = batch_of(CUDA_R_32F, 5, 5, 1, false, true), d = batch_of(CUDA_R_32F, 5, 5, 1, false, true);
    Batch zero = batch_of(CUDA_R_32F, 1, 1, 1, false, true);
    OK(cuMemsetD8(a.memory, 0xff, a.count * sizeof(float)));
    OK(cuMemsetD8(zero.memory, 0, sizeof(float)));
    Scalar none = {data_of(&zero), CUDA_R_32F, 0};
    Matrices nans = matrices_of(&a);
    OK(gpu_gemm(&(GpuGemm){5, 5, 5, 1, CUDA_R_32F, none, none, nans, nans, nans, .d = matrices_of(&d)}, NULL));
    for (int i = 0; i < 25; i++)
        *cell(&d, 0, i % 5, i / 5) = 0;
    expect(&d, 0, "zeros");
    batch_free(&a);
    batch_free(&d);
    batch_free(&zero);
}

static void the_user_may_forbid_tf32(void **state)
{
    enum { SIDE = 128 };
    const double fine = 1 + 0x1p-14; /* TF32 makes it 1, and a float holds SIDE times it. */
    Batch a = batch_of(CUDA_R_32F, SIDE, SIDE, 1, true, true), b = batch_of(CUDA_R_32F, SIDE, SIDE, 1, false, true);
    Batch d = batch_of(CUDA_R_32F, SIDE, SIDE, 1, false, true);
    for (size_t i = 0; i < a.count; i++)
        a.values[i] = fine, b.values[i] = 1;
    upload(&a);
    upload(&b);
    GpuGemm g = {SIDE, SIDE, SIDE, 1, CUDA_R_32F, scalar_of(1), scalar_of(0), .tf32 = true};
    g.a = matrices_of(&a), g.b = matrices_of(&b), g.c = g.d = matrices_of(&d);
    for (int allowed = 0; allowed < 2; allowed++) {
        setenv("NVIDIA_TF32_OVERRIDE", allowed ? "1" : "0", true);
        OK(gpu_gemm(&g, NULL));
        for (size_t i = 0; i < d.count; i++)
            d.values[i] = allowed ? SIDE : SIDE * fine;
        expect(&d, 0, allowed ? "rounded" : "not rounded");
    }
    batch_free(&a);
    batch_free(&b);
    batch_free(&d);
}

static int set_up(void **state)
{
    CUcontext context;
    return (int)library_context(&context);
}

#define IN(a, b, d, precision, tf32)                                  \
    {                                                                 \
        #a " by " #b " to " #d, multiplies, .initial_state = &(Types) \
        {                                                             \
            CUDA_##a, CUDA_##b, CUDA_##d, CUDA_##precision, tf32      \
        }                                                             \
    }

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        IN(R_16F, R_16F, R_16F, R_32F, false),
        IN(R_16BF, R_16BF, R_16BF, R_32F, false),
        IN(R_16BF, R_16BF, R_32F, R_32F, false),
        IN(R_32F, R_32F, R_32F, R_32F, false),
        IN(R_32F, R_32F, R_16F, R_32F, true),
        IN(R_64F, R_64F, R_64F, R_64F, false),
        IN(R_8I, R_8I, R_32I, R_64F, false),
        IN(R_8F_E4M3, R_8F_E4M3, R_16BF, R_32F, false),
        IN(R_8F_E5M2, R_8F_E4M3, R_8F_E4M3, R_32F, false),
        IN(C_32F, C_32F, C_32F, C_32F, false),
        IN(C_64F, C_64F, C_64F, C_64F, false),
        cmocka_unit_test(a_factor_of_zero_hides_nans),
        cmocka_unit_test(the_user_may_forbid_tf32),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, set_up, NULL);
}

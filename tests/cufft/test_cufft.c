/* cuFFT against the definition of the transform, on random shapes and layouts. */
#include "libs/common/elements.h"
#include "unit.h"

#include <cuda.h>
#include <cufftXt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert_int_equal(call, 0)

enum { FILLER = 0x3c };

typedef struct {
    cudaDataType type;
    long long count[3], embed[3], stride, distance;
} Side;

typedef struct {
    int rank, sign;
    long long n[3], batch;
    Side in, out;
    bool in_place;
} Case;

static int draw(int low, int high) { return low + (int)(lrand48() % (high - low + 1)); }

static void *allocate(size_t size)
{
    void *memory;
    OK(cuMemAllocHost(&memory, size));
    return memset(memory, FILLER, size);
}

static long long product(const long long *sizes, int from, int to)
{
    return from < to ? sizes[from] * product(sizes, from + 1, to) : 1;
}

/* Where element i of the packed array of shape `n` lies, or -1 if this side does not keep it. */
static long long place_of(const Case *c, const Side *side, long long i)
{
    long long place = 0;
    for (int axis = 0; axis < c->rank; axis++) {
        long long index = i / product(c->n, axis + 1, c->rank) % c->n[axis];
        if (index >= side->count[axis])
            return -1;
        place = place * side->embed[axis] + index;
    }
    return i / product(c->n, 0, c->rank) * side->distance + place * side->stride;
}

static void transform_by_definition(const Case *c, Number *x, int sign)
{
    long long total = c->batch * product(c->n, 0, c->rank);
    Number *y = calloc(total, sizeof *y), *roots = calloc(total, sizeof *y);
    for (int axis = 0; axis < c->rank; axis++) {
        long long n = c->n[axis], stride = product(c->n, axis + 1, c->rank);
        for (long long k = 0; k < n; k++)
            roots[k] = cexp(sign * 2 * M_PI * I * k / n);
        for (long long i = 0; i < total; i++) {
            long long k = i / stride % n;
            y[i] = 0;
            for (long long j = 0; j < n; j++)
                y[i] += x[i + (j - k) * stride] * roots[j * k % n];
        }
        memcpy(x, y, total * sizeof *y);
    }
    free(y);
    free(roots);
}

static Side random_side(const Case *c, cudaDataType type, bool halved)
{
    Side side = {.type = type, .stride = draw(0, 2) ? 1 : draw(2, 3)};
    for (int axis = 0; axis < c->rank; axis++) {
        side.count[axis] = halved && axis == c->rank - 1 ? c->n[axis] / 2 + 1 : c->n[axis];
        side.embed[axis] = side.count[axis] + (draw(0, 1) ? 0 : draw(1, 3));
    }
    side.distance = product(side.embed, 0, c->rank) * side.stride + draw(0, 1);
    if (draw(0, 3) == 0) {
        side.distance = 1;
        side.stride = c->batch;
    }
    return side;
}

/* The kinds are forward, inverse, from real and to real. */
static Case with_random_sides(Case c, int kind, cudaDataType real, cudaDataType complex_type)
{
    c.sign = kind % 2 ? CUFFT_INVERSE : CUFFT_FORWARD;
    c.in = random_side(&c, kind == 2 ? real : complex_type, kind == 3);
    c.out = random_side(&c, kind == 3 ? real : complex_type, kind == 2);
    return c;
}

static Case random_case(cudaDataType real, cudaDataType complex_type)
{
    Case c = {.rank = draw(1, 3), .batch = draw(1, 5), .in_place = draw(0, 1)};
    for (int axis = 0; axis < c.rank; axis++)
        c.n[axis] = element_size(real) == 2 ? 1 << draw(0, 5 - c.rank) : draw(1, c.rank == 3 ? 9 : 70 / c.rank + 5);
    return with_random_sides(c, draw(0, 3), real, complex_type);
}

static size_t size_of(const Case *c, const Side *side)
{
    return (c->batch * side->distance + product(side->embed, 0, c->rank) * side->stride) * element_size(side->type);
}

static void check_case(Case c, double tolerance)
{
    long long points = product(c.n, 0, c.rank), total = c.batch * points;
    size_t size = MAX(size_of(&c, &c.in), size_of(&c, &c.out)), out_element = element_size(c.out.type);
    char *in = allocate(size), *out = c.in_place ? in : allocate(size);
    Number *x = calloc(total, sizeof *x);
    for (long long i = 0; i < total; i++)
        x[i] = draw(-4, 4) + (c.in.type == c.out.type ? draw(-4, 4) * I : 0);
    if (!element_is_complex(c.out.type))
        transform_by_definition(&c, x, CUFFT_FORWARD);
    for (long long i = 0, place; i < total; i++) {
        if ((place = place_of(&c, &c.in, i)) >= 0)
            element_store(element_at(in, c.in.type, place), c.in.type, x[i]);
    }
    transform_by_definition(&c, x, c.sign);

    cufftHandle plan;
    OK(cufftCreate(&plan));
    OK(cufftXtMakePlanMany(plan, c.rank, c.n, c.in.embed, c.in.stride, c.in.distance, c.in.type, c.out.embed,
                           c.out.stride, c.out.distance, c.out.type, c.batch, &(size_t){0},
                           element_is_complex(c.in.type) ? c.in.type : c.out.type));
    OK(cufftXtExec(plan, in, out, c.sign));
    OK(cufftDestroy(plan));
    OK(cuCtxSynchronize());

    double scale = element_is_complex(c.out.type) ? sqrt(points) : points;
    for (long long i = 0, place; i < total; i++) {
        if ((place = place_of(&c, &c.out, i)) < 0)
            continue;
        void *element = element_at(out, c.out.type, place);
        assert_true(cabs(element_load(element, c.out.type) - x[i]) < tolerance * scale);
        memset(element, FILLER, out_element);
    }
    for (size_t i = 0; !c.in_place && i < size; i++)
        assert_int_equal(out[i], FILLER);
    OK(cuMemFreeHost(in));
    OK(c.in_place ? 0 : cuMemFreeHost(out));
    free(x);
}

static void random_layouts_match_the_definition(void **state)
{
    (void)state;
    srand48(1);
    for (int i = 0; i < 150; i++) {
        check_case(random_case(CUDA_R_32F, CUDA_C_32F), 2e-5);
        check_case(random_case(CUDA_R_64F, CUDA_C_64F), 1e-12);
        check_case(random_case(CUDA_R_16F, CUDA_C_16F), 2e-2);
        check_case(random_case(CUDA_R_16BF, CUDA_C_16BF), 2e-1);
    }
}

/* Every first radix of the kernels, their folding of real lines, and the lengths that they split or pad. */
static void longer_lines_match_the_definition(void **state)
{
    (void)state;
    static const int shapes[][2] = {{1, 32},   {1, 64},   {1, 128}, {1, 256},  {1, 512},
                                    {1, 2048}, {64, 128}, {1, 134}, {1, 4125}, {67, 6}};
    for (size_t i = 0; i < 4 * COUNT_OF(shapes); i++) {
        const int *shape = shapes[i / 4];
        Case c = {.rank = 2, .n = {shape[0], shape[1]}, .batch = shape[1] > 512 ? 1 : 3, .in_place = draw(0, 1)};
        if (draw(0, 1))
            check_case(with_random_sides(c, i % 4, CUDA_R_32F, CUDA_C_32F), 2e-5);
        else
            check_case(with_random_sides(c, i % 4, CUDA_R_64F, CUDA_C_64F), 1e-11);
    }
}

/* A tone gives one peak. These sizes are shared among workers: by tiles, or within one line. */
static void large_transforms_find_a_tone(void **state)
{
    (void)state;
    static const int shapes[][2] = {{1, 1 << 18}, {1, 100003}, {300, 517}, {4099, 50}};
    for (size_t s = 0; s < COUNT_OF(shapes); s++) {
        int rows = shapes[s][0], columns = shapes[s][1], count = rows * columns, row = rows / 3, column = 7;
        Number *x = allocate(count * sizeof *x);
        for (int i = 0; i < count; i++) {
            int y = i / columns;
            x[i] = cexp(2 * M_PI * I * ((double)(y * row % rows) / rows + (double)(i * column % columns) / columns));
        }
        cufftHandle plan;
        OK(cufftPlan2d(&plan, rows, columns, CUFFT_Z2Z));
        OK(cufftExecZ2Z(plan, (void *)x, (void *)x, CUFFT_FORWARD));
        OK(cuCtxSynchronize());
        for (int i = 0; i < count; i++)
            assert_true(cabs(x[i] - (i == row * columns + column ? count : 0)) < 1e-7);
        OK(cufftDestroy(plan));
        OK(cuMemFreeHost(x));
    }
}

/* Workers take these in groups, of which the last is smaller. */
static void many_small_signals_match_the_definition(void **state)
{
    (void)state;
    Case c = {.rank = 2, .sign = CUFFT_FORWARD, .n = {5, 6}, .batch = 10007, .in_place = true};
    c.in = (Side){CUDA_R_64F, {5, 6}, {5, 8}, 1, 40};
    c.out = (Side){CUDA_C_64F, {5, 4}, {5, 4}, 1, 20};
    check_case(c, 1e-12);
    for (unsigned kind = 0; kind < 4; kind++) {
        c = (Case){.rank = 2, .n = {64, 5}, .batch = 257, .in_place = draw(0, 1)};
        check_case(with_random_sides(c, kind, CUDA_R_32F, CUDA_C_32F), 2e-5);
    }
}

static void a_graph_repeats_a_captured_transform(void **state)
{
    (void)state;
    cufftComplex *x = allocate(2 * sizeof *x);
    x[0] = x[1] = (cufftComplex){1, 0};
    CUstream stream;
    CUgraph graph;
    CUgraphExec executable;
    cufftHandle plan;
    OK(cuStreamCreate(&stream, 0));
    OK(cufftPlan1d(&plan, 2, CUFFT_C2C, 1));
    OK(cufftSetStream(plan, stream));
    OK(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    OK(cufftExecC2C(plan, x, x, CUFFT_FORWARD));
    OK(cuStreamEndCapture(stream, &graph));
    OK(cuGraphInstantiateWithFlags(&executable, graph, 0));
    for (int i = 0; i < 4; i++)
        OK(cuGraphLaunch(executable, stream));
    OK(cuStreamSynchronize(stream));
    assert_true(x[0].x == 4 && x[1].x == 4);
    OK(cuGraphExecDestroy(executable));
    OK(cuGraphDestroy(graph));
    OK(cufftDestroy(plan));
    OK(cuStreamDestroy(stream));
}

static void bad_arguments_change_nothing(void **state)
{
    (void)state;
    cufftComplex *x = allocate(8 * sizeof *x), before = x[0];
    cufftHandle plan = 77;
    assert_int_equal(cufftPlan2d(&plan, 4, -1, CUFFT_C2C), CUFFT_INVALID_SIZE);
    assert_int_equal(plan, 77);
    OK(cufftCreate(&plan));
    assert_int_equal(cufftExecC2C(plan, x, x, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
    OK(cufftMakePlan1d(plan, 8, CUFFT_C2C, 1, &(size_t){0}));
    assert_int_equal(cufftMakePlan1d(plan, 4, CUFFT_C2C, 1, &(size_t){0}), CUFFT_INVALID_PLAN);
    assert_int_equal(cufftExecC2C(plan, x, x, 0), CUFFT_INVALID_VALUE);
    assert_int_equal(cufftExecC2C(plan, NULL, x, CUFFT_FORWARD), CUFFT_INVALID_VALUE);
    assert_int_equal(cufftExecR2C(plan, &x->x, x), CUFFT_INVALID_TYPE);
    assert_int_equal(cufftXtSetGPUs(plan, 2, (int[]){0, 1}), CUFFT_INVALID_PLAN);
    assert_int_equal(cufftXtQueryPlan(plan, &(size_t){0}, 0), CUFFT_NOT_SUPPORTED);
    OK(cuCtxSynchronize());
    assert_memory_equal(x, &before, sizeof before);
    OK(cufftDestroy(plan));
}

/* With HEDDLE_DEVICE=gpu these test the kernels there. */
static int start(void **state)
{
    (void)state;
    CUcontext context;
    setenv("HEDDLE_DEVICE", "cpu", 0);
    setenv("HEDDLE_THREADS", "3", 1);
    return cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_layouts_match_the_definition),
        cmocka_unit_test(longer_lines_match_the_definition),
        cmocka_unit_test(large_transforms_find_a_tone),
        cmocka_unit_test(many_small_signals_match_the_definition),
        cmocka_unit_test(a_graph_repeats_a_captured_transform),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}

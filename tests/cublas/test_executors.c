/* Every routine of cuBLAS, on random arguments: its kernels against its CPU task, which is OpenBLAS's work.
 *
 * A process has one executor. So a child makes the same calls with the kernels (on the GPU, if there is one) and sends
 * back all of its memory after each. The arguments come from the lists that declare the routines.
 *
 *     test_executors [PRECISIONS [alone]]
 *
 * `alone` only runs the kernels, for compute-sanitizer to watch. */
#include "cublas/matrices.h"
#include "libs/common/factor.h"

#include <cublas_v2.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MATRIX_A, MATRIX_B, MATRIX_C, VECTOR_X, VECTOR_Y, OPERANDS };
enum { LONGEST = 140, LONGEST_VECTOR = 40000, MOST_MEMBERS = 3, ROOM = 3 * LONGEST_VECTOR };

/* The arguments of a call, under the names that the lists give to the parameters. */
typedef struct {
    int transa, transb, uplo, side, diag, m, n, k, kl, ku, algo, batchCount, group_count, computeType;
    union {
        int lda, ldb, ldc;
    };
    int incx, incy;
    union {
        int stridea, strideb, stridec, stridex, stridey;
    };
    union {
        cudaDataType Atype, Btype, Ctype, xType, yType, resultType, abType, csType;
    };
    union {
        cudaDataType alphaType, executionType;
    };
    union {
        void *alpha, *real_alpha, *group_alpha;
    };
    union {
        void *beta, *real_beta, *group_beta;
    };
    union {
        void *A, *A_out;
    };
    union {
        void *B, *B_out;
    };
    union {
        void *C_out, *real_C_out, *result, *real_result;
    };
    union {
        void *x, *x_out;
    };
    union {
        void *y, *y_out;
    };
    union {
        void *A_list, *A_out_list;
    };
    union {
        void *B_list, *B_out_list;
    };
    union {
        void *pivot_list, *pivot_out_list;
    };
    union {
        void *index_result, *info_list;
    };
    union {
        void *group_lda, *group_ldb, *group_ldc;
    };
    void *C_out_list, *x_list, *y_out_list, *info, *group_transa, *group_transb, *group_m, *group_n, *group_k,
        *group_size;
} Arguments;

/* In memory that the device reaches. */
static struct {
    Element data[OPERANDS][ROOM], alpha, beta;
    void *lists[OPERANDS][MOST_MEMBERS];
    struct {
        int pivots[LONGEST * MOST_MEMBERS], infos[MOST_MEMBERS], info;
    } integers;
} *memory;

static cublasHandle_t handle;
static FILE *channel;
static bool is_child;
static const char *precisions = "SZ"; /* Each kernel takes a while to compile. */

/* ---- The routines ---- */

typedef struct {
    const char *name, *family;
    cudaDataType type;
    int (*call)(const Arguments *a);
} Routine;

// clang-format off
#define ROUTINES \
    __BLAS_REDUCTIONS(REDUCTION) __BLAS_REAL_ROTATIONS(V2) __BLAS_COMPLEX_ROTATIONS(V2) __BLAS_LEVEL1(V2) \
    __BLAS_LEVEL2(V2) __BLAS_COMPLEX_SYMMETRIC(V2) __BLAS_LEVEL3(V2) __BLAS_TRMM(V2) \
    __BLAS_RANK_EXTENSIONS(PLAIN) __BLAS_EXTENSIONS(PLAIN) __BLAS_MIXED(PLAIN) __BLAS_ONLY_32(PLAIN)
#define PLAIN(name, family, T, R, ...) ROUTINE(cublas##name, family, T, __VA_ARGS__)
#define V2(name, ...) PLAIN(name##_v2, __VA_ARGS__)
#define REDUCTION(name, family, T, R, last, ...) V2(name, family, T, R, __VA_ARGS__, last)
#define ARGUMENT(unused, name) a->name
#define TYPE_OF(T) \
    _Generic((T *)0, float *: CUDA_R_32F, double *: CUDA_R_64F, cuComplex *: CUDA_C_32F, cuDoubleComplex *: CUDA_C_64F, \
             default: CUDA_R_16F)
// clang-format on

#define ROUTINE(function, family, T, ...) \
    static int call_##function(const Arguments *a) { return function(handle, __BLAS_EACH(ARGUMENT, , __VA_ARGS__)); }
ROUTINES
#undef ROUTINE

#define ROUTINE(function, family, T, ...) {#function, #family, TYPE_OF(T), call_##function},
static const Routine routines[] = {ROUTINES};

static bool is_among(const Routine *r, const char *families)
{
    char word[16];
    snprintf(word, sizeof word, " %s ", r->family);
    return strstr(families, word);
}

/* ---- Arguments ---- */

static double uniform(void) { return draw(1 << 20) * 0x1p-19 - 1; }

static void draw_sizes(const Routine *r, Arguments *a, bool large)
{
    bool is_level_1 = is_among(r, " dot dotu dotc nrm2 asum amax amin axpy copy swap scal rot rotm ");
    int most = !large ? 12 : is_level_1 ? LONGEST_VECTOR : is_among(r, " matinv ") ? 32 : LONGEST;
    a->n = most - draw(most * 3 / 4);
    a->m = most - draw(most * 3 / 4);
    a->k = 1 + draw(9);
    a->kl = draw(4), a->ku = draw(4);
    if (is_among(r, " gels "))
        a->n = (MIN(a->m, a->n) + 1) / 2, a->transa = CUBLAS_OP_N;
    a->incx = large ? 1 : (int[]){1, 2, -1, -3}[draw(4)];
    a->incy = large ? 1 : (int[]){1, 3, -2}[draw(3)];
    a->lda = most + draw(3);
    a->stridea = is_level_1 ? 3 * most : a->lda * most;
    a->batchCount = strstr(r->name, "Batched") ? 1 + draw(MOST_MEMBERS) : 1;
}

/* A triangle of elements near 1 is well conditioned, whatever its storage and its diagonal. */
static void draw_data(const Routine *r, const Arguments *a, size_t count)
{
    bool is_divisor = is_among(r, " trsv tbsv tpsv trsm getrs getri ");
    for (int o = 0; o < OPERANDS; o++) {
        for (size_t i = 0; i < count; i++) {
            Number value = CMPLX(uniform(), uniform());
            element_store(element_at(memory->data[o], a->Atype, (int64_t)i), a->Atype,
                          o == MATRIX_A && is_divisor ? 1 + value / a->lda : value);
        }
        for (int member = 0; member < a->batchCount; member++)
            memory->lists[o][member] =
                element_at(memory->data[o], a->Atype, (int64_t)(a->batchCount - 1 - member) * a->stridea);
    }
    if (is_among(r, " rotm "))
        element_store(a->A, a->Atype, draw(4) - 2);
    for (int i = 0; i < LONGEST * MOST_MEMBERS; i++)
        memory->integers.pivots[i] = 1 + i % a->n + draw(a->n - i % a->n);
    memory->alpha = element_of(a->alphaType, draw(8) ? CMPLX(uniform(), uniform()) : 0);
    memory->beta = element_of(a->alphaType, draw(3) ? CMPLX(uniform(), uniform()) : 0);
}

static Arguments draw_arguments(const Routine *r, cudaDataType type, bool large)
{
    Arguments a = {
        .transa = draw(3),
        .transb = draw(3),
        .uplo = draw(2),
        .side = draw(2),
        .diag = draw(2),
        .algo = CUBLAS_GEMM_DEFAULT,
        .group_count = 1,
        .computeType = CUBLAS_COMPUTE_32F,
        .Atype = type,
        .alphaType = element_precision(type),
        .alpha = &memory->alpha,
        .beta = &memory->beta,
        .A = memory->data[MATRIX_A],
        .A_list = memory->lists[MATRIX_A],
        .B = memory->data[MATRIX_B],
        .B_list = memory->lists[MATRIX_B],
        .C_out = memory->data[MATRIX_C],
        .C_out_list = memory->lists[MATRIX_C],
        .x = memory->data[VECTOR_X],
        .x_list = memory->lists[VECTOR_X],
        .y = memory->data[VECTOR_Y],
        .y_out_list = memory->lists[VECTOR_Y],
        .pivot_list = memory->integers.pivots,
        .info_list = memory->integers.infos,
        .info = &memory->integers.info,
    };
    draw_sizes(r, &a, large);
    return a;
}

/* ---- Comparing ---- */

/* Gives the parent what the child has in the same place. */
static const void *exchange(const void *mine, size_t size)
{
    static Element theirs[ROOM];
    assert_int_equal(is_child ? fwrite(mine, size, 1, channel) : fread(theirs, size, 1, channel), 1);
    return is_child ? mine : theirs;
}

static void compare(const Routine *r, const Arguments *a, int operand, size_t count)
{
    size_t part = element_size(element_real_type(a->Atype));
    const void *wanted = memory->data[operand], *got = exchange(wanted, count * element_size(a->Atype));
    if (!memcmp(got, wanted, count * element_size(a->Atype)))
        return;
    double tolerance = part == 2 ? 2e-3 : part == 4 ? 2e-4 : 1e-11, largest = 1;
    for (int64_t i = 0; i < (int64_t)count; i++)
        largest = fmax(largest, cabs(element_load(element_at(wanted, a->Atype, i), a->Atype)));
    for (int64_t i = 0; i < (int64_t)count; i++) {
        Number x = element_load(element_at(got, a->Atype, i), a->Atype),
               y = element_load(element_at(wanted, a->Atype, i), a->Atype);
        if (!(cabs(x - y) <= tolerance * largest))
            fail_msg("%s, m = %d, n = %d: element %d of operand %d is %g%+gi, not %g%+gi", r->name, a->m, a->n, (int)i,
                     operand, creal(x), cimag(x), creal(y), cimag(y));
    }
}

static void try_routine(const Routine *r, cudaDataType type, bool large)
{
    Arguments a = draw_arguments(r, type, large);
    a.group_transa = &a.transa, a.group_transb = &a.transb, a.group_lda = &a.lda, a.group_size = &a.batchCount;
    a.group_m = &a.m, a.group_n = &a.n, a.group_k = &a.k;
    size_t count = (size_t)a.stridea * (size_t)a.batchCount;
    draw_data(r, &a, count);
    OK(cublasSetPointerMode(handle, draw(2) || is_among(r, " rotg rotmg ")));
    if (r->call(&a) || cuCtxSynchronize())
        fail_msg("%s failed", r->name);
    for (int o = 0; o < OPERANDS; o++)
        compare(r, &a, o, count);
    if (memcmp(exchange(&memory->integers, sizeof memory->integers), &memory->integers, sizeof memory->integers) != 0)
        fail_msg("%s, n = %d: an index, a pivot or an info differs", r->name, a.n);
}

static void kernels_agree_with_tasks(void **state)
{
    enum { TRIALS = 6 };
    for (const Routine *r = routines; r < routines + COUNT_OF(routines); r++) {
        bool is_complex_ex = r->type == CUDA_R_16F && r->name[strlen("cublas")] == 'C' && !is_among(r, " copy ");
        cudaDataType type = is_complex_ex ? CUDA_C_32F : r->type;
        for (int trial = 0; trial < TRIALS && strchr(precisions, precision_letter(element_precision(type))); trial++)
            try_routine(r, type, trial == 0);
    }
}

static void factors_may_be_null_if_a_device_alpha_is_zero(void **state)
{
    float *c = (float *)memory->data[MATRIX_C], *alpha = c + 1, *beta = c + 2, *other = c + 3;
    *c = 1, *alpha = 0, *beta = 2, *other = 5;
    OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
    OK(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, alpha, NULL, 1, other, 1, beta, c, 1));
    OK(cublasSsymm(handle, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, 1, 1, alpha, other, 1, NULL, 1, beta, c, 1));
    OK(cublasSsyrk(handle, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, 1, 1, alpha, NULL, 1, beta, c, 1));
    OK(cuCtxSynchronize());
    assert_true(*c == 8);
}

int main(int argc, char **argv)
{
    int ends[2], status = 0;
    precisions = argc > 1 ? argv[1] : precisions;
    if (pipe(ends) != 0)
        return 1;
    bool is_alone = argc > 2;
    is_child = is_alone || fork() == 0;
    close(ends[!is_child]);
    channel = is_alone ? fopen("/dev/null", "w") : fdopen(ends[is_child], is_child ? "w" : "r");
    setenv("HEDDLE_LIBRARIES", is_child ? "kernels" : "own", 1);
    if (!is_child)
        setenv("HEDDLE_DEVICE", "cpu", 1);
    if (cublasCreate(&handle) || cuMemAllocHost((void **)&memory, sizeof *memory))
        return 1;
    memset(memory, 0, sizeof *memory);
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_agree_with_tasks),
                                       cmocka_unit_test(factors_may_be_null_if_a_device_alpha_is_zero)};
    int failures = cmocka_run_group_tests_name(is_child ? "kernels" : "tasks", tests, NULL, NULL);
    fclose(channel);
    if (!is_child)
        wait(&status);
    return failures || status;
}

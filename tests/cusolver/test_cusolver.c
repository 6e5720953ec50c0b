/* cuSOLVER's results put back into their defining equations, on random matrices in all four precisions. The sizes lie
 * on both sides of the points where a routine changes its method. */
#include "libs/common/elements.h"
#include "unit.h"

#include <cuda.h>
#include <cusolverDn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OK(call) assert_int_equal(call, 0)

/* Makes a call in the current precision, waits for it, and expects success. */
#define PICK(s, d, c, z, ...)                            \
    finish(type == CUDA_R_32F   ? s(handle, __VA_ARGS__) \
           : type == CUDA_R_64F ? d(handle, __VA_ARGS__) \
           : type == CUDA_C_32F ? c(handle, __VA_ARGS__) \
                                : z(handle, __VA_ARGS__))
#define NAMED(f, ...) PICK(cusolverDnS##f, cusolverDnD##f, cusolverDnC##f, cusolverDnZ##f, __VA_ARGS__)
#define HERMITIAN(f, ...) PICK(cusolverDnSsy##f, cusolverDnDsy##f, cusolverDnChe##f, cusolverDnZhe##f, __VA_ARGS__)
#define UNITARY(f, ...) PICK(cusolverDnSor##f, cusolverDnDor##f, cusolverDnCun##f, cusolverDnZun##f, __VA_ARGS__)

#define ARRAY(m) (m).data, (m).leading
#define TYPED(m) (m).type, ARRAY(m)
#define WORK NULL, 0, info
#define BUFFERS NULL, 0, NULL, 0, info
#define for_each(i, j, m)                 \
    for (int j = 0; j < (m).columns; j++) \
        for (int i = 0; i < (m).rows; i++)

enum { POOL_SIZE = 32 << 20, MAX_BATCH = 4 };

typedef struct {
    void *data;
    int rows, columns, leading;
    cudaDataType type;
} Matrix;

static cusolverDnHandle_t handle;
static cudaDataType type, real;
static cublasFillMode_t uplo;
static int *info;
static char *pool;
static size_t pool_used;

static void finish(cusolverStatus_t status)
{
    OK(status);
    OK(cuCtxSynchronize());
    OK(*info);
}

/* ---- Matrices ---- */

static void *allocate(size_t size)
{
    char *memory = pool + pool_used;
    pool_used += round_up(size, 16);
    assert_true(pool_used <= POOL_SIZE);
    return memset(memory, 0, size);
}

static Matrix zeros_of(cudaDataType t, int rows, int columns)
{
    return (Matrix){allocate((rows + 1) * columns * element_size(t)), rows, columns, rows + 1, t};
}

static Matrix zeros(int rows, int columns) { return zeros_of(type, rows, columns); }
static Number get(Matrix m, int i, int j)
{
    return element_load(element_at(m.data, m.type, i + j * m.leading), m.type);
}
static void set(Matrix m, int i, int j, Number x)
{
    element_store(element_at(m.data, m.type, i + j * m.leading), m.type, x);
}

static Matrix columns_of(Matrix m, int first, int count)
{
    return (Matrix){element_at(m.data, m.type, first * m.leading), m.rows, count, m.leading, m.type};
}

static Matrix random_matrix(int rows, int columns)
{
    Matrix m = zeros(rows, columns);
    for_each (i, j, m)
        set(m, i, j, CMPLX(drand48() - 0.5, drand48() - 0.5));
    return m;
}

static Matrix copy(Matrix from)
{
    Matrix m = zeros(from.rows, from.columns);
    for_each (i, j, m)
        set(m, i, j, get(from, i, j));
    return m;
}

static Matrix adjoint(Matrix from)
{
    Matrix m = zeros(from.columns, from.rows);
    for_each (i, j, m)
        set(m, i, j, conj(get(from, j, i)));
    return m;
}

static Matrix diagonal(Matrix values, int n)
{
    Matrix m = zeros(n, n);
    for (int i = 0; i < n; i++)
        set(m, i, i, values.data ? get(values, i, 0) : 1);
    return m;
}

static Matrix identity(int n) { return diagonal((Matrix){0}, n); }

static Matrix times(Matrix a, Matrix b)
{
    Matrix m = zeros(a.rows, b.columns);
    for_each (i, j, m) {
        Number sum = 0;
        for (int k = 0; k < a.columns; k++)
            sum += get(a, i, k) * get(b, k, j);
        set(m, i, j, sum);
    }
    return m;
}

/* Its diagonal dominates, so it is positive definite and needs no pivots. */
static Matrix random_mirrored(int n, bool conjugated)
{
    Matrix m = random_matrix(n, n);
    for_each (i, j, m) {
        if (i <= j)
            set(m, i, j,
                i == j       ? get(m, i, i) * (conjugated ? 0 : 1) + n + drand48()
                : conjugated ? conj(get(m, j, i))
                             : get(m, j, i));
    }
    return m;
}

static bool is_stored(int i, int j) { return uplo == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j; }

static Matrix triangle(Matrix from, double elsewhere)
{
    Matrix m = copy(from);
    for_each (i, j, m) {
        if (!is_stored(i, j))
            set(m, i, j, elsewhere);
    }
    return m;
}

static Matrix mirror(Matrix from, bool conjugated)
{
    Matrix m = copy(from);
    for_each (i, j, m) {
        if (!is_stored(i, j))
            set(m, i, j, conjugated ? conj(get(m, j, i)) : get(m, j, i));
    }
    return m;
}

static bool is_close(Matrix a, Matrix b)
{
    double difference = 0, size = 0;
    for_each (i, j, a) {
        difference += pow(cabs(get(a, i, j) - get(b, i, j)), 2);
        size += pow(cabs(get(b, i, j)), 2);
    }
    return sqrt(difference) <= (real == CUDA_R_32F ? 2e-4 : 1e-12) * sqrt(size);
}

#define CLOSE(a, b) assert_true(is_close(a, b))
#define ORTHONORMAL(q) CLOSE(times(adjoint(q), q), identity((q).columns))

/* ---- Linear systems ---- */

static void cholesky(void)
{
    Matrix a = random_mirrored(230, true), f = triangle(a, NAN), b = random_matrix(230, 3), x = copy(b);
    finish(cusolverDnXpotrf(handle, NULL, uplo, 230, TYPED(f), type, BUFFERS));
    finish(cusolverDnXpotrs(handle, NULL, uplo, 230, 3, TYPED(f), TYPED(x), info));
    CLOSE(times(a, x), b);
    NAMED(potri, uplo, 230, ARRAY(f), WORK);
    CLOSE(times(mirror(f, true), b), x);

    set(a, 200, 200, uplo == CUBLAS_FILL_MODE_LOWER ? -1 : NAN);
    OK(cusolverDnXpotrf(handle, NULL, uplo, 230, TYPED(a), type, BUFFERS) || cuCtxSynchronize());
    assert_int_equal(*info, 201);
}

static void batched_cholesky(void)
{
    Matrix a[MAX_BATCH], b[MAX_BATCH], x[MAX_BATCH];
    void **factors = allocate(MAX_BATCH * sizeof(void *)), **solutions = allocate(MAX_BATCH * sizeof(void *));
    for (int i = 0; i < MAX_BATCH; i++) {
        factors[i] = copy(a[i] = random_mirrored(5, true)).data;
        solutions[i] = (x[i] = copy(b[i] = random_matrix(5, 1))).data;
    }
    NAMED(potrfBatched, uplo, 5, (void *)factors, 6, info, MAX_BATCH);
    NAMED(potrsBatched, uplo, 5, 1, (void *)factors, 6, (void *)solutions, 6, info, MAX_BATCH);
    for (int i = 0; i < MAX_BATCH; i++)
        CLOSE(times(a[i], x[i]), b[i]);
}

static void triangles(void)
{
    Matrix t = triangle(random_mirrored(20, true), 0), inverse = copy(t), product = copy(t);
    finish(cusolverDnXtrtri(handle, uplo, CUBLAS_DIAG_NON_UNIT, 20, TYPED(inverse), BUFFERS));
    CLOSE(times(t, inverse), identity(20));
    NAMED(lauum, uplo, 20, ARRAY(product), WORK);
    CLOSE(mirror(product, true), uplo == CUBLAS_FILL_MODE_LOWER ? times(adjoint(t), t) : times(t, adjoint(t)));
}

static void check_lu(int m, int n, bool pivoting)
{
    int k = MIN(m, n), *pivots = pivoting ? allocate(k * sizeof(int)) : NULL;
    Matrix a = random_matrix(m, n), l = zeros(m, k), u = zeros(k, n), x = random_matrix(n, 2);
    for (int i = 0; !pivoting && i < k; i++)
        set(a, i, i, k);
    Matrix f = copy(a), b = times(a, x);
    NAMED(getrf, m, n, ARRAY(f), NULL, pivots, info);
    for_each (i, j, f)
        set(i > j ? l : u, i, j, get(f, i, j));
    for (int i = 0; i < k; i++)
        set(l, i, i, 1);
    if (pivoting)
        NAMED(laswp, 2, ARRAY(b), 1, k, pivots, 1);
    CLOSE(times(l, times(u, x)), b);
}

static void lu(void)
{
    bool pivoting = uplo == CUBLAS_FILL_MODE_LOWER;
    check_lu(210, 210, pivoting);
    check_lu(300, 150, pivoting);
    check_lu(150, 300, pivoting);
}

static void symmetric_indefinite(void)
{
    for (int pivoting = 0; pivoting < 2; pivoting++) {
        Matrix a = random_mirrored(12, false), b = random_matrix(12, 2), x = copy(b);
        for (int i = 0; pivoting && i < 12; i++)
            set(a, i, i, 0);
        Matrix f = triangle(a, NAN);
        int *pivots = pivoting ? allocate(12 * sizeof(int)) : NULL;
        int64_t *wide = pivoting ? allocate(12 * sizeof(int64_t)) : NULL;
        NAMED(sytrf, uplo, 12, ARRAY(f), pivots, WORK);
        for (int i = 0; pivoting && i < 12; i++)
            wide[i] = pivots[i];
        finish(cusolverDnXsytrs(handle, uplo, 12, 2, TYPED(f), wide, TYPED(x), BUFFERS));
        CLOSE(times(a, x), b);
        NAMED(sytri, uplo, 12, ARRAY(f), pivots, WORK);
        CLOSE(times(mirror(f, false), b), x);
    }
}

static void refinement(void)
{
    int iterations = -1;
    Matrix a = random_matrix(30, 30), b = random_matrix(30, 2), x = zeros(30, 2);
    PICK(cusolverDnSHgesv, cusolverDnDSgesv, cusolverDnCKgesv, cusolverDnZZgesv, 30, 2, ARRAY(a),
         allocate(30 * sizeof(int)), ARRAY(b), ARRAY(x), NULL, 0, &iterations, info);
    CLOSE(times(a, x), b);
    assert_true(iterations >= 0);
    a.columns = x.rows = 11;
    PICK(cusolverDnSSgels, cusolverDnDXgels, cusolverDnCCgels, cusolverDnZCgels, 30, 11, 2, ARRAY(a), ARRAY(b),
         ARRAY(x), NULL, 0, &iterations, info);
    CLOSE(times(adjoint(a), times(a, x)), times(adjoint(a), b));
}

/* ---- Reflectors ---- */

static Matrix banded(Matrix d, Matrix e, int n, bool below)
{
    Matrix m = diagonal(d, n);
    for (int i = 0; i + 1 < n; i++) {
        set(m, i, i + 1, get(e, i, 0));
        set(m, i + 1, i, below ? get(e, i, 0) : 0);
    }
    return m;
}

static void reductions(void)
{
    Matrix a = random_mirrored(9, true), f = triangle(a, NAN), tau = zeros(9, 1), row_tau = zeros(9, 1);
    Matrix d = zeros_of(real, 9, 1), e = zeros_of(real, 9, 1), applied = identity(9);
    HERMITIAN(trd, uplo, 9, ARRAY(f), d.data, e.data, tau.data, WORK);
    UNITARY(mtr, CUBLAS_SIDE_RIGHT, uplo, CUBLAS_OP_N, 9, 9, ARRAY(f), tau.data, ARRAY(applied), WORK);
    UNITARY(gtr, uplo, 9, ARRAY(f), tau.data, WORK);
    CLOSE(applied, f);
    CLOSE(times(a, f), times(f, banded(d, e, 9, true)));

    Matrix q = copy(a = random_matrix(14, 9));
    NAMED(gebrd, 14, 9, ARRAY(q), d.data, e.data, tau.data, row_tau.data, WORK);
    Matrix p = copy(q);
    p.rows = 9;
    UNITARY(gbr, CUBLAS_SIDE_LEFT, 14, 9, 9, ARRAY(q), tau.data, WORK);
    UNITARY(gbr, CUBLAS_SIDE_RIGHT, 9, 9, 14, ARRAY(p), row_tau.data, WORK);
    CLOSE(times(q, times(banded(d, e, 9, false), p)), a);
}

/* (1 - V T V^H) R = A, on a few vectors. */
static void block_reflector(void)
{
    Matrix a = random_matrix(260, 170), v = copy(a), tau = zeros(170, 1), t = zeros(170, 170), r = zeros(260, 170);
    finish(cusolverDnXgeqrf(handle, NULL, 260, 170, TYPED(v), type, tau.data, type, BUFFERS));
    finish(cusolverDnXlarft(handle, NULL, CUBLAS_DIRECT_FORWARD, CUBLAS_STOREV_COLUMNWISE, 260, 170, TYPED(v), type,
                            tau.data, TYPED(t), type, NULL, 0, NULL, 0));
    for_each (i, j, v) {
        if (i <= j) {
            set(r, i, j, get(v, i, j));
            set(v, i, j, i == j);
        }
    }
    Matrix x = random_matrix(170, 2), y = times(r, x), reflected = times(v, times(t, times(adjoint(v), y)));
    for_each (i, j, y)
        set(y, i, j, get(y, i, j) - get(reflected, i, j));
    CLOSE(y, times(a, x));
}

/* ---- Eigenvalues ---- */

static void check_pairs(Matrix a, Matrix vectors, Matrix values)
{
    CLOSE(times(a, vectors), times(vectors, diagonal(values, vectors.columns)));
    ORTHONORMAL(vectors);
    for (int i = 1; i < vectors.columns; i++)
        assert_true(creal(get(values, i - 1, 0)) <= creal(get(values, i, 0)));
}

static void jacobi_eigenvalues(void)
{
    syevjInfo_t params;
    OK(cusolverDnCreateSyevjInfo(&params));
    for (int n = 1; n < 40; n += n < 3 ? 1 : n < 32 ? 29 : 4) {
        Matrix a = random_mirrored(n, true), v = triangle(a, NAN), w = zeros_of(real, n, 1);
        HERMITIAN(evj, CUSOLVER_EIG_MODE_VECTOR, uplo, n, ARRAY(v), w.data, WORK, params);
        check_pairs(a, v, w);
    }
    Matrix all = zeros(6, 12), a[] = {random_mirrored(6, true), random_mirrored(6, true)}, w = zeros_of(real, 5, 2);
    for_each (i, j, all)
        set(all, i, j, get(a[j / 6], i, j % 6));
    HERMITIAN(evjBatched, CUSOLVER_EIG_MODE_VECTOR, uplo, 6, ARRAY(all), w.data, WORK, params, 2);
    for (int i = 0; i < 2; i++)
        check_pairs(a[i], columns_of(all, 6 * i, 6), columns_of(w, i, 1));

    int sweeps;
    double residual;
    Matrix hard = random_mirrored(20, true);
    OK(cusolverDnXsyevjSetMaxSweeps(params, 1));
    if (type == CUDA_R_64F) {
        OK(cusolverDnDsyevj(handle, CUSOLVER_EIG_MODE_NOVECTOR, uplo, 20, ARRAY(hard), zeros(20, 1).data, WORK,
                            params));
        OK(cusolverDnXsyevjGetSweeps(handle, params, &sweeps) ||
           cusolverDnXsyevjGetResidual(handle, params, &residual));
        assert_true(*info == 21 && sweeps == 1 && residual > 1e-3);
    }
    OK(cusolverDnDestroySyevjInfo(params));
}

static void pencils_and_ranges(void)
{
    Matrix a = random_mirrored(10, true), b = random_mirrored(10, true), w = zeros_of(real, 10, 1);
    for (cusolverEigType_t kind = CUSOLVER_EIG_TYPE_1; kind <= CUSOLVER_EIG_TYPE_3; kind++) {
        Matrix v = triangle(a, NAN), factor = triangle(b, NAN);
        HERMITIAN(gvdx, kind, CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_EIG_RANGE_I, uplo, 10, ARRAY(v), ARRAY(factor), 0, 0,
                  3, 6, &v.columns, w.data, WORK);
        assert_int_equal(v.columns, 4);
        Matrix scaled = times(v, diagonal(w, 4));
        if (kind == CUSOLVER_EIG_TYPE_1)
            CLOSE(times(a, v), times(b, scaled));
        else
            CLOSE(kind == CUSOLVER_EIG_TYPE_2 ? times(a, times(b, v)) : times(b, times(a, v)), scaled);
    }
    Matrix v = copy(a);
    finish(cusolverDnXsyevd(handle, NULL, CUSOLVER_EIG_MODE_NOVECTOR, uplo, 10, TYPED(v), real, w.data, type, BUFFERS));
    Element low = element_of(real, (get(w, 1, 0) + get(w, 2, 0)) / 2),
            high = element_of(real, (get(w, 6, 0) + get(w, 7, 0)) / 2);
    int64_t found = 0;
    v = copy(a);
    finish(cusolverDnXsyevdx(handle, NULL, CUSOLVER_EIG_MODE_VECTOR, CUSOLVER_EIG_RANGE_V, uplo, 10, TYPED(v), &low,
                             &high, 0, 0, &found, real, w.data, type, BUFFERS));
    assert_int_equal(found, 5);
    check_pairs(a, columns_of(v, 0, 5), w);
}

static void general_eigenvalues(void)
{
    cudaDataType own = type, complex_type = real == CUDA_R_32F ? CUDA_C_32F : CUDA_C_64F;
    Matrix a = random_matrix(11, 11), f = copy(a), packed = zeros(11, 11), w = zeros_of(complex_type, 11, 1);
    finish(cusolverDnXgeev(handle, NULL, CUSOLVER_EIG_MODE_NOVECTOR, CUSOLVER_EIG_MODE_VECTOR, 11, TYPED(f), w.type,
                           w.data, type, NULL, 1, TYPED(packed), type, BUFFERS));
    type = complex_type;
    Matrix v = copy(packed);
    for_each (i, j, v) {
        if (own == real && cimag(get(w, j, 0)) > 0) {
            set(v, i, j, get(packed, i, j) + I * get(packed, i, j + 1));
            set(v, i, j + 1, conj(get(v, i, j)));
        }
    }
    CLOSE(times(a, v), times(v, diagonal(w, 11)));
}

/* ---- Singular values ---- */

static void check_triplets(Matrix a, Matrix u, Matrix s, Matrix v, int count)
{
    CLOSE(times(times(columns_of(u, 0, count), diagonal(s, count)), adjoint(columns_of(v, 0, count))), a);
    ORTHONORMAL(u);
    ORTHONORMAL(v);
    for (int i = 1; i < count; i++)
        assert_true(creal(get(s, i - 1, 0)) >= creal(get(s, i, 0)));
}

static Matrix of_rank(int m, int n, int rank) { return times(random_matrix(m, rank), random_matrix(rank, n)); }

static void jacobi_singular_values(void)
{
    static const int shapes[][3] = {{1, 1, 1},    {4, 3, 0},   {7, 4, 4},  {4, 7, 2},
                                    {32, 32, 32}, {32, 32, 5}, {40, 9, 9}, {9, 40, 3}};
    bool thin = uplo == CUBLAS_FILL_MODE_LOWER;
    gesvdjInfo_t params;
    OK(cusolverDnCreateGesvdjInfo(&params));
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        int m = shapes[i][0], n = shapes[i][1], k = MIN(m, n);
        Matrix a = of_rank(m, n, shapes[i][2]), f = copy(a), s = zeros_of(real, k, 1);
        Matrix u = zeros(m, thin ? k : m), v = zeros(n, thin ? k : n);
        NAMED(gesvdj, CUSOLVER_EIG_MODE_VECTOR, thin, m, n, ARRAY(f), s.data, ARRAY(u), ARRAY(v), WORK, params);
        check_triplets(a, u, s, v, k);
    }
    OK(cusolverDnDestroyGesvdjInfo(params));
}

static void leading_singular_values(void)
{
    Matrix a = of_rank(50, 40, 4), s = zeros_of(real, 40, 1), u = zeros(50, 4), v = zeros(40, 4), f = copy(a);
    finish(cusolverDnXgesvdr(handle, NULL, 'S', 'S', 50, 40, 4, 3, 2, TYPED(f), real, s.data, TYPED(u), TYPED(v), type,
                             BUFFERS));
    check_triplets(a, u, s, v, 4);

    double residual;
    NAMED(gesvdaStridedBatched, CUSOLVER_EIG_MODE_VECTOR, 3, 50, 40, ARRAY(a), 0, zeros(3, 1).data, 0, ARRAY(u), 0,
          ARRAY(v), 0, WORK, &residual, 1);
    assert_true(fabs(residual / creal(get(s, 3, 0)) - 1) < 1e-4);

    Matrix overwritten = copy(a), v_adjoint = zeros(40, 40);
    NAMED(gesvd, 'O', 'S', 50, 40, ARRAY(overwritten), s.data, NULL, 50, ARRAY(v_adjoint), NULL, 0, NULL, info);
    check_triplets(a, overwritten, s, adjoint(v_adjoint), 40);
}

/* ---- Refusals ---- */

static void bad_arguments(void)
{
    Matrix a = random_matrix(4, 4), before = copy(a), w = zeros_of(real, 4, 1);
    const cusolverStatus_t statuses[] = {
        cusolverDnXpotrf(handle, NULL, CUBLAS_FILL_MODE_FULL, 4, TYPED(a), type, BUFFERS),
        cusolverDnXpotrf(handle, NULL, uplo, -1, TYPED(a), type, BUFFERS),
        cusolverDnXpotrf(handle, NULL, uplo, 4, type, a.data, 3, type, BUFFERS),
        cusolverDnXpotrf(handle, NULL, uplo, 4, type, NULL, 4, type, BUFFERS),
        cusolverDnXpotrf(handle, NULL, uplo, 4, TYPED(a), CUDA_R_16F, BUFFERS),
        cusolverDnXpotrf(handle, NULL, uplo, 4, CUDA_R_16F, ARRAY(a), CUDA_R_16F, BUFFERS),
        cusolverDnXsyevd(handle, NULL, CUSOLVER_EIG_MODE_VECTOR, uplo, 4, TYPED(a), CUDA_C_32F, w.data, type, BUFFERS),
        cusolverDnXgesvd(handle, NULL, 'N', 'N', 3, 4, TYPED(a), real, w.data, TYPED(a), TYPED(a), type, BUFFERS),
        cusolverDnXgesvd(handle, NULL, 'O', 'O', 4, 4, TYPED(a), real, w.data, TYPED(a), TYPED(a), type, BUFFERS),
        cusolverDnDorgqr(handle, 2, 3, 2, ARRAY(a), w.data, WORK),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], CUSOLVER_STATUS_INVALID_VALUE);
    assert_int_equal(cusolverDnXpotrf(NULL, NULL, uplo, 4, TYPED(a), type, BUFFERS), CUSOLVER_STATUS_NOT_INITIALIZED);
    finish(cusolverDnXpotrf(handle, NULL, uplo, 0, type, NULL, 1, type, BUFFERS));
    assert_memory_equal(a.data, before.data, 20 * element_size(type));
}

static void in_every_precision(void **state)
{
    static const cudaDataType types[] = {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F};
    for (int i = 0; i < 8; i++) {
        type = types[i / 2];
        real = element_real_type(type);
        uplo = i % 2 ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
        pool_used = 0;
        info = allocate(MAX_BATCH * sizeof *info);
        srand48(i);
        ((void (*)(void))*state)();
    }
}

/* On a GPU the calls would go to NVIDIA's library. */
static int start(void **state)
{
    (void)state;
    setenv("HEDDLE_DEVICE", "cpu", 1);
    setenv("HEDDLE_THREADS", "3", 1);
    return cusolverDnCreate(&handle) || cuMemAllocHost((void **)&pool, POOL_SIZE);
}

#define TEST(function) {#function, in_every_precision, NULL, NULL, function}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(cholesky),
        TEST(batched_cholesky),
        TEST(triangles),
        TEST(lu),
        TEST(symmetric_indefinite),
        TEST(refinement),
        TEST(reductions),
        TEST(block_reflector),
        TEST(jacobi_eigenvalues),
        TEST(pencils_and_ranges),
        TEST(general_eigenvalues),
        TEST(jacobi_singular_values),
        TEST(leading_singular_values),
        TEST(bad_arguments),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}

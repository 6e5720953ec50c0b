// Solves Poisson's equation on a square by conjugate gradients, plainly and then with an incomplete Cholesky factor as
// the preconditioner. cuSPARSE does the work with matrices, and cuBLAS that with vectors.
//
//     heddle run examples/conjugate_gradient.cu -lcusparse -lcublas
//
// flags: -lcusparse -lcublas
#include "check.h"

#include <cmath>
#include <cublas_v2.h>
#include <cusparse.h>
#include <vector>

constexpr int SIDE = 100, N = SIDE * SIDE, MOST_STEPS = 1000;
constexpr double ONE = 1, ZERO = 0, TOLERANCE = 1e-10;
constexpr cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;

cusparseHandle_t sparse;
cublasHandle_t blas;

template <class Status> void check(Status status, const char *file, int line)
{
    if (status == Status{})
        return;
    fprintf(stderr, "%s:%d: status %d\n", file, line, int(status));
    exit(EXIT_FAILURE);
}

// All of it lasts until the end of main.
std::vector<void *> allocations;

void *allocate(size_t bytes)
{
    void *memory;
    CHECK(cudaMalloc(&memory, bytes));
    allocations.push_back(memory);
    return memory;
}

template <class T> T *upload(const std::vector<T> &host)
{
    void *device = allocate(host.size() * sizeof(T));
    CHECK(cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return static_cast<T *>(device);
}

struct Vector {
    double *values;
    cusparseDnVecDescr_t descriptor;

    explicit Vector(double each = 0) : values(upload(std::vector<double>(N, each)))
    {
        CHECK(cusparseCreateDnVec(&descriptor, N, values, CUDA_R_64F));
    }
    void assign(const Vector &x) { CHECK(cublasDcopy(blas, N, x.values, 1, values, 1)); }
    void scale(double factor) { CHECK(cublasDscal(blas, N, &factor, values, 1)); }
    void add(double factor, const Vector &x) { CHECK(cublasDaxpy(blas, N, &factor, x.values, 1, values, 1)); }
    double dot(const Vector &x) const
    {
        double result;
        CHECK(cublasDdot(blas, N, values, 1, x.values, 1, &result));
        return result;
    }
};

// The five-point Laplacian.
struct Matrix {
    int entries, *offsets, *columns;
    double *values;
    cusparseSpMatDescr_t descriptor;
    void *buffer = nullptr;

    Matrix()
    {
        std::vector<int> starts{0}, neighbours;
        std::vector<double> weights;
        for (int i = 0; i < N; i++) {
            for (int j : {i - SIDE, i - 1, i, i + 1, i + SIDE})
                if (j >= 0 && j < N && (j / SIDE == i / SIDE || j % SIDE == i % SIDE)) {
                    neighbours.push_back(j);
                    weights.push_back(i == j ? 4 : -1);
                }
            starts.push_back(neighbours.size());
        }
        entries = starts.back();
        offsets = upload(starts), columns = upload(neighbours), values = upload(weights);
        CHECK(cusparseCreateCsr(&descriptor, N, N, entries, offsets, columns, values, CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    }

    void multiply(const Vector &x, Vector &y)
    {
        auto call = [&](auto function, auto last) {
            CHECK(function(sparse, PLAIN, &ONE, descriptor, x.descriptor, &ZERO, y.descriptor, CUDA_R_64F,
                           CUSPARSE_SPMV_ALG_DEFAULT, last));
        };
        if (size_t bytes; !buffer) {
            call(cusparseSpMV_bufferSize, &bytes);
            buffer = allocate(bytes);
        }
        call(cusparseSpMV, buffer);
    }
};

// Replaces the lower triangle by L, where L times its transpose is close to the matrix.
void factor(Matrix &a)
{
    cusparseMatDescr_t layout;
    csric02Info_t info;
    CHECK(cusparseCreateMatDescr(&layout));
    CHECK(cusparseCreateCsric02Info(&info));
    auto call = [&](auto function, auto... rest) {
        CHECK(function(sparse, N, a.entries, layout, a.values, a.offsets, a.columns, info, rest...));
    };
    int bytes, pivot;
    call(cusparseDcsric02_bufferSize, &bytes);
    void *buffer = allocate(bytes);
    call(cusparseDcsric02_analysis, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
    call(cusparseDcsric02, CUSPARSE_SOLVE_POLICY_USE_LEVEL, buffer);
    CHECK(cusparseXcsric02_zeroPivot(sparse, info, &pivot));
    CHECK(cusparseDestroyCsric02Info(info));
    CHECK(cusparseDestroyMatDescr(layout));
}

// Returns a function that solves op(L) x = b.
auto triangular_solver(const Matrix &l, cusparseOperation_t op)
{
    cusparseSpSVDescr_t plan;
    CHECK(cusparseSpSV_createDescr(&plan));
    auto call = [=](auto function, const Vector &b, const Vector &x, auto... rest) {
        CHECK(function(sparse, op, &ONE, l.descriptor, b.descriptor, x.descriptor, CUDA_R_64F,
                       CUSPARSE_SPSV_ALG_DEFAULT, plan, rest...));
    };
    Vector b, x;
    size_t bytes;
    call(cusparseSpSV_bufferSize, b, x, &bytes);
    call(cusparseSpSV_analysis, b, x, allocate(bytes));
    return [=](const Vector &b, Vector &x) { call(cusparseSpSV_solve, b, x); };
}

// Solves a x = b for a b of ones. Returns whether a x is indeed b.
template <class Preconditioner> bool solve(const char *name, Matrix &a, Preconditioner precondition)
{
    Vector b(1), residual(1), x, improved, direction, product;
    double last_size = 1;
    int steps = 0;
    for (; steps < MOST_STEPS && sqrt(residual.dot(residual) / N) > TOLERANCE; steps++) {
        precondition(residual, improved);
        double size = residual.dot(improved);
        direction.scale(size / last_size);
        direction.add(1, improved);
        a.multiply(direction, product);
        double length = size / direction.dot(product);
        x.add(length, direction);
        residual.add(-length, product);
        last_size = size;
    }
    a.multiply(x, product);
    product.add(-1, b);
    double error = sqrt(product.dot(product) / N);
    printf("%s: %d steps, residual %.1e\n", name, steps, error);
    return error < 10 * TOLERANCE;
}

int main()
{
    CHECK(cusparseCreate(&sparse));
    CHECK(cublasCreate(&blas));
    Matrix a, l;
    bool plain = solve("plain", a, [](const Vector &r, Vector &z) { z.assign(r); });

    factor(l);
    auto forward = triangular_solver(l, PLAIN), backward = triangular_solver(l, CUSPARSE_OPERATION_TRANSPOSE);
    Vector between;
    bool preconditioned = solve("incomplete Cholesky", a, [&](const Vector &r, Vector &z) {
        forward(r, between);
        backward(between, z);
    });
    for (void *memory : allocations)
        CHECK(cudaFree(memory));
    return plain && preconditioned ? EXIT_SUCCESS : EXIT_FAILURE;
}

// SpMV against a plain OpenMP loop, and the time and peak memory of SpGEMM's algorithms.
//
// flags: -lcusparse -Xcompiler -O3,-fopenmp,-march=native
#include "ratio.h"

#include <algorithm>
#include <cusparse.h>
#include <random>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

constexpr cusparseOperation_t PLAIN = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr double ONE = 1, ZERO = 0;

static size_t device_bytes;

template <class T> static T *allocate(size_t count)
{
    T *memory;
    CHECK(cudaMallocManaged(&memory, count * sizeof(T)));
    device_bytes += count * sizeof(T);
    return memory;
}

static cusparseSpMatDescr_t describe(int n, int entries, int *offsets, int *columns, double *values)
{
    cusparseSpMatDescr_t descriptor;
    CHECK(cusparseCreateCsr(&descriptor, n, n, entries, offsets, columns, values, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return descriptor;
}

struct Matrix {
    int n, *offsets, *columns;
    double *values;
    cusparseSpMatDescr_t descriptor;

    // `pattern(row, columns)` appends a row's columns, of which those outside the matrix are dropped.
    template <class Pattern> Matrix(int n, Pattern pattern) : n(n), offsets(allocate<int>(n + 1))
    {
        std::vector<int> all, row;
        for (int i = offsets[0] = 0; i < n; offsets[++i] = all.size(), row.clear()) {
            pattern(i, row);
            std::sort(row.begin(), row.end());
            std::copy_if(row.begin(), std::unique(row.begin(), row.end()), std::back_inserter(all),
                         [=](int j) { return j >= 0 && j < n; });
        }
        std::copy(all.begin(), all.end(), columns = allocate<int>(all.size()));
        std::transform(all.begin(), all.end(), values = allocate<double>(all.size()), [](int j) { return j % 7 - 3; });
        descriptor = describe(n, all.size(), offsets, columns, values);
    }
};

static Matrix five_points(int side)
{
    return Matrix(side * side, [=](int i, std::vector<int> &row) { row = {i - side, i - 1, i, i + 1, i + side}; });
}

static Matrix twenty_seven_points(int side)
{
    return Matrix(side * side * side, [=](int i, std::vector<int> &row) {
        for (int k = 0; k < 27; k++)
            row.push_back(i + (k % 3 - 1) + (k / 3 % 3 - 1) * side + (k / 9 - 1) * side * side);
    });
}

static Matrix scattered(int n, int longest)
{
    std::minstd_rand random;
    return Matrix(n, [&](int, std::vector<int> &row) {
        for (int k = random() % longest; k >= 0; k--)
            row.push_back(random() % n);
    });
}

static void multiply_plainly(const Matrix &a, const double *x, double *y)
{
#pragma omp parallel for
    for (int i = 0; i < a.n; i++) {
        double sum = 0;
        for (int k = a.offsets[i]; k < a.offsets[i + 1]; k++)
            sum += a.values[k] * x[a.columns[k]];
        y[i] = sum;
    }
}

static void compare_spmv(cusparseHandle_t handle, const char *name, const Matrix &a)
{
    double *x = allocate<double>(a.n), *y = allocate<double>(a.n), *expected = allocate<double>(a.n);
    for (int i = 0; i < a.n; i++)
        x[i] = i % 5;
    cusparseDnVecDescr_t in, out;
    CHECK(cusparseCreateDnVec(&in, a.n, x, CUDA_R_64F));
    CHECK(cusparseCreateDnVec(&out, a.n, y, CUDA_R_64F));
    auto call = [&](auto function, auto last) {
        CHECK(function(handle, PLAIN, &ONE, a.descriptor, in, &ZERO, out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
    };
    size_t bytes;
    call(cusparseSpMV_bufferSize, &bytes);
    void *buffer = allocate<char>(bytes);
    compare(name, [&] { call(cusparseSpMV, buffer); }, "OpenMP loop", [&] { multiply_plainly(a, x, expected); }, 1);
    CHECK(!std::equal(y, y + a.n, expected));
}

static void square(cusparseHandle_t handle, const Matrix &a, cusparseSpGEMMAlg_t algorithm)
{
    int *offsets = allocate<int>(a.n + 1);
    cusparseSpMatDescr_t c = describe(a.n, 0, offsets, nullptr, nullptr);
    cusparseSpGEMMDescr_t plan;
    CHECK(cusparseSpGEMM_createDescr(&plan));
    auto step = [&](auto function, auto... rest) {
        CHECK(function(handle, PLAIN, PLAIN, &ONE, a.descriptor, a.descriptor, &ZERO, c, CUDA_R_64F, algorithm, plan,
                       rest...));
    };
    size_t first, second, third;
    step(cusparseSpGEMM_workEstimation, &first, nullptr);
    step(cusparseSpGEMM_workEstimation, &first, allocate<char>(first));
    if (algorithm == CUSPARSE_SPGEMM_DEFAULT) {
        step(cusparseSpGEMM_compute, &second, nullptr);
    } else {
        step(cusparseSpGEMM_estimateMemory, 0.2f, &third, nullptr, nullptr);
        step(cusparseSpGEMM_estimateMemory, 0.2f, &third, allocate<char>(third), &second);
    }
    step(cusparseSpGEMM_compute, &second, allocate<char>(second));
    int64_t rows, columns, entries;
    CHECK(cusparseSpMatGetSize(c, &rows, &columns, &entries));
    CHECK(cusparseCsrSetPointers(c, offsets, allocate<int>(entries), allocate<double>(entries)));
    step(cusparseSpGEMM_copy);
    CHECK(cudaDeviceSynchronize());
}

// In a process of its own, whose peak is then the algorithm's.
static void measure_spgemm(const char *name, cusparseSpGEMMAlg_t algorithm)
{
    if (pid_t child = fork()) {
        int status = 1;
        waitpid(child, &status, 0);
        return CHECK(status);
    }
    cusparseHandle_t handle;
    CHECK(cusparseCreate(&handle));
    Matrix a = twenty_seven_points(40);
    auto start = std::chrono::steady_clock::now();
    square(handle, a, algorithm);
    std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("SpGEMM %-17s %8.2f ms, %4zu MiB allocated, %4ld MiB resident at the peak\n", name, time.count(),
           device_bytes >> 20, usage.ru_maxrss >> 10);
    exit(EXIT_SUCCESS);
}

int main()
{
    measure_spgemm("default", CUSPARSE_SPGEMM_DEFAULT);
    measure_spgemm("ALG2", CUSPARSE_SPGEMM_ALG2);
    measure_spgemm("ALG3", CUSPARSE_SPGEMM_ALG3);

    cusparseHandle_t handle;
    CHECK(cusparseCreate(&handle));
    compare_spmv(handle, "SpMV, 5 points", five_points(700));
    compare_spmv(handle, "SpMV, 27 points", twenty_seven_points(50));
    compare_spmv(handle, "SpMV, scattered", scattered(100'000, 40));
}

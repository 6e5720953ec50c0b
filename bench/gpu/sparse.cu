// CSR matrices times dense operands. The figures count the matrix, and each dense element once.
// flags: -lcusparse
#include "harness.h"

#include <cmath>
#include <cusparse.h>
#include <numeric>

// A stencil on a cube of this side, or else rows of random columns.
struct Pattern {
    const char *name;
    int rows, side, length; // A length of 0 follows a power law.

    __host__ __device__ int length_of(int row) const
    {
        return length ? length : int(4 * pow(double(hashed(row) % rows + 1) / rows, -0.75));
    }
    __device__ int column(int row, int e, int count) const
    {
        if (!side)
            return int((double(e) + hashed(row * 1000003ULL + e) % 1024 / 1024.0) * rows / count);
        int seven[] = {4, 10, 12, 13, 14, 16, 22}, n = length == 7 ? seven[e] : e;
        return (row + rows + ((n / 9 - 1) * side + n / 3 % 3 - 1) * side + n % 3 - 1) % rows;
    }
};

__global__ void place_entries(Pattern p, const int *offsets, int *columns)
{
    int row = blockIdx.x, count = offsets[row + 1] - offsets[row];
    for (int e = threadIdx.x; e < count; e += blockDim.x)
        columns[offsets[row] + e] = p.column(row, e, count);
}

// Adds the error of the last column of c to sums[0] / sums[1].
template <class T>
__global__ void compare(int rows, const int *offsets, const int *columns, const T *a, const T *b, const T *c, size_t n,
                        double *sums)
{
    double error = 0, size = 0;
    for (int row = blockIdx.x * blockDim.x + threadIdx.x; row < rows; row += gridDim.x * blockDim.x) {
        double sum = 0;
        for (int at = offsets[row]; at < offsets[row + 1]; at++)
            sum += double(a[at]) * b[columns[at] * n + n - 1];
        error += pow(c[row * n + n - 1] - sum, 2), size += sum * sum;
    }
    atomicAdd(sums, error);
    atomicAdd(sums + 1, size);
}

// With one column this is SpMV; with more, SpMM on matrices in row order.
template <class T> static void measure(cusparseHandle_t h, Pattern p, size_t n = 1)
{
    std::vector<int> starts(p.rows + 1);
    for (int row = 0; row < p.rows; row++)
        starts[row + 1] = starts[row] + p.length_of(row);
    size_t entries = starts.back(), bytes;
    Array<int> offsets(starts.size()), columns(entries);
    Array<T> a(entries), b(p.rows * n), c(p.rows * n);
    CHECK(cudaMemcpy(offsets, starts.data(), starts.size() * sizeof(int), cudaMemcpyHostToDevice));
    place_entries<<<p.rows, 32>>>(p, offsets, columns);

    const cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const T one = 1, zero = 0;
    cusparseSpMatDescr_t sparse;
    cusparseDnVecDescr_t x, y;
    cusparseDnMatDescr_t in, out;
    CHECK(cusparseCreateCsr(&sparse, p.rows, p.rows, entries, offsets, columns, a, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    CHECK(cusparseCreateDnVec(&x, p.rows, b, type) || cusparseCreateDnVec(&y, p.rows, c, type));
    CHECK(cusparseCreateDnMat(&in, p.rows, n, n, b, type, CUSPARSE_ORDER_ROW) ||
          cusparseCreateDnMat(&out, p.rows, n, n, c, type, CUSPARSE_ORDER_ROW));
    auto step = [&](auto of_vector, auto of_matrix, auto last) {
        CHECK(n == 1 ? of_vector(h, plain, &one, sparse, x, &zero, y, type, CUSPARSE_SPMV_ALG_DEFAULT, last)
                     : of_matrix(h, plain, plain, &one, sparse, in, &zero, out, type, CUSPARSE_SPMM_ALG_DEFAULT, last));
    };
    step(cusparseSpMV_bufferSize, cusparseSpMM_bufferSize, &bytes);
    Array<char> buffer(bytes + 1);
    step(cusparseSpMV_preprocess, cusparseSpMM_preprocess, buffer.data);
    double seconds = seconds_of([&] { step(cusparseSpMV, cusparseSpMM, buffer.data); });

    Array<double> sums(2, 0);
    compare<T><<<1024, 256>>>(p.rows, offsets, columns, a, b, c, n, sums);
    std::string name =
        (n == 1 ? "SpMV " : "SpMM by " + std::to_string(n) + " ") + (sizeof(T) == 4 ? "fp32, " : "fp64, ") + p.name;
    double moved = double(entries) * (sizeof(T) + sizeof(int)) + double(p.rows) * (sizeof(int) + 2 * n * sizeof(T));
    report({name, "GB/s", seconds, moved * 1e-9, sqrt(sums.on_host()[0] / sums.on_host()[1]),
            sizeof(T) == 4 ? 1e-5 : 1e-13, n == 1 ? 0.85 : 0});
}

int main()
{
    cusparseHandle_t h;
    CHECK(cusparseCreate(&h) || cusparseSetStream(h, timed_stream()));
    const Pattern patterns[] = {{"7 points, 200^3", 200 * 200 * 200, 200, 7},
                                {"27 points, 128^3", 1 << 21, 128, 27},
                                {"27 points, 48^3", 48 * 48 * 48, 48, 27},
                                {"32 random a row", 1 << 20, 0, 32},
                                {"power law", 1 << 21, 0, 0}};
    for (const Pattern &p : patterns) {
        measure<float>(h, p);
        measure<double>(h, p);
    }
    measure<float>(h, patterns[1], 64);
}

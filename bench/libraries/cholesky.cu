// cuSOLVER's Cholesky factorisation against OpenBLAS with its own threads. usage: cholesky [SIDE]
// flags: -lcusolver
#include "ratio.h"

#include <cusolverDn.h>

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 2048, *info, size;
    double *a, *work;
    cusolverDnHandle_t handle;
    CHECK(cusolverDnCreate(&handle));
    CHECK(cudaMallocManaged(&a, sizeof *a * n * n));
    CHECK(cudaMallocManaged(&info, sizeof *info));
    CHECK(cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, n, a, n, &size));
    CHECK(cudaMalloc(&work, size * sizeof *work));

    // The identity is its own factor, so no run needs a fresh copy; the arithmetic is that of any matrix.
    for (long i = 0; i < (long)n * n; i++)
        a[i] = i % (n + 1) == 0;
    using Fortran = void(const char *, int *, double *, int *, int *);
    compare(
        "Cholesky", [&] { CHECK(cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, n, a, n, work, size, info)); },
        "OpenBLAS", [&] { openblas<Fortran>("dpotrf_")("L", &n, a, &n, info); }, 0.95);
    CHECK(*info);
}

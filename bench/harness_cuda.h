/* The CUDA side of harness.h, for a set's kernels.cu. */
#pragma once
#include <cuda_runtime.h>

#include "harness.h"

#define F(i) ((float *)b[i])
#define I(i) ((int *)b[i])

static dim3 cover(int w, int h, int tile) { return dim3(ceil_div(w, tile), ceil_div(h, tile)); }

static void check(cudaError_t status)
{
    if (status != cudaSuccess)
        fail("CUDA", cudaGetErrorString(status));
}

static void *dev_alloc(size_t bytes)
{
    void *dev;
    check(cudaMalloc(&dev, bytes));
    return dev;
}

static void dev_free(void *dev) { check(cudaFree(dev)); }
static void dev_write(void *dev, const void *host, size_t n)
{
    check(cudaMemcpy(dev, host, n, cudaMemcpyHostToDevice));
}
static void dev_read(void *host, void *dev, size_t n) { check(cudaMemcpy(host, dev, n, cudaMemcpyDeviceToHost)); }

static void dev_sync(void)
{
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

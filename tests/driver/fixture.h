/* What the driver's tests share: a current primary context with the test kernels loaded. */
#pragma once
#include "kernels.h"
#include "unit.h"

#include <cuda.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#define OK(...) assert_int_equal((__VA_ARGS__), CUDA_SUCCESS)
#define FAILS(error, ...) assert_int_equal((__VA_ARGS__), CUDA_ERROR_##error)

static CUcontext context;
static CUmodule module;
static CUfunction nothing, append, spin;

static inline int set_up(void **state)
{
    (void)state;
    return cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) || cuCtxSetCurrent(context) ||
           cuModuleLoadData(&module, KERNELS) || cuModuleGetFunction(&nothing, module, "nothing") ||
           cuModuleGetFunction(&append, module, "append") || cuModuleGetFunction(&spin, module, "spin");
}

static inline CUresult launch(CUfunction function, CUstream stream, CUdeviceptr address, unsigned digit)
{
    return cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, (void *[]){&address, &digit}, NULL);
}

static inline CUdeviceptr new_number(void)
{
    CUdeviceptr number;
    OK(cuMemAlloc(&number, 8));
    OK(cuMemsetD32(number, 0, 2));
    return number;
}

/* After all work. */
static inline unsigned read_number(CUdeviceptr number)
{
    unsigned value;
    OK(cuCtxSynchronize());
    OK(cuMemcpyDtoH(&value, number, sizeof value));
    return value;
}

static inline CUstream new_stream(unsigned flags)
{
    CUstream stream;
    OK(cuStreamCreate(&stream, flags));
    return stream;
}

/* A host function that holds its stream until the atomic_bool is set. */
static inline void hold(void *gate)
{
    while (!*(atomic_bool *)gate)
        usleep(100);
}

/* The kernels that call cuFFT's callbacks. A device function's address means something only in its own module, so they
 * are compiled into the program that sets a callback. Built programs hold this layout: do not change it. */
#ifndef HEDDLE_CUFFT_CALLBACKS_H
#define HEDDLE_CUFFT_CALLBACKS_H

/* One side of a transform, with four axes. A kernel moves each element between `data` and its place in `buffer`. */
typedef struct {
    void *routine, *info, *data, *buffer;
    long long count[4], stride[4];
} __heddle_fft_side;

#ifdef __cplusplus
extern "C"
#endif
    cufftResult cufftHeddleSetCallback(cufftHandle plan, void **routine, cufftXtCallbackType type, void **callerInfo,
                                       cudaFunction_t kernel);

#if defined(__CUDACC__) && !defined(__CUDACC_RTC__)
namespace __heddle
{

/* Threads run along the last axis, and the grid's y over the others. */
template <class T, bool stores> __global__ void fft_callback(__heddle_fft_side side)
{
    extern __shared__ __align__(16) char __heddle_fft_shared[];
    long long x = (long long)blockIdx.x * blockDim.x + threadIdx.x;
    if (x >= side.count[3])
        return;
    for (long long row = blockIdx.y; row < side.count[0] * side.count[1] * side.count[2]; row += gridDim.y) {
        long long plane = row / side.count[2];
        size_t offset = plane / side.count[1] * side.stride[0] + plane % side.count[1] * side.stride[1] +
                        row % side.count[2] * side.stride[2] + x * side.stride[3];
        T &element = ((T *)side.buffer)[offset];
        if (stores)
            ((void (*)(void *, size_t, T, void *, void *))side.routine)(side.data, offset, element, side.info,
                                                                        __heddle_fft_shared);
        else
            element = ((T (*)(void *, size_t, void *, void *))side.routine)(side.data, offset, side.info,
                                                                            __heddle_fft_shared);
    }
}

/* A template, so that a program that sets no callback gets no kernels. */
template <bool yes = true>
cufftResult fft_set_callback(cufftHandle plan, void **routine, cufftXtCallbackType type, void **callerInfo)
{
    void (*const kernels[])(__heddle_fft_side) = {
        fft_callback<cufftComplex, !yes>, fft_callback<cufftDoubleComplex, !yes>,
        fft_callback<float, !yes>,        fft_callback<double, !yes>,
        fft_callback<cufftComplex, yes>,  fft_callback<cufftDoubleComplex, yes>,
        fft_callback<float, yes>,         fft_callback<double, yes>,
    };
    cudaFunction_t kernel = 0;
    if ((unsigned)type < CUFFT_CB_UNDEFINED && cudaGetFuncBySymbol(&kernel, (const void *)kernels[type]) != cudaSuccess)
        return CUFFT_INTERNAL_ERROR;
    return cufftHeddleSetCallback(plan, routine, type, callerInfo, kernel);
}

} // namespace __heddle

#define cufftXtSetCallback(...) __heddle::fft_set_callback(__VA_ARGS__)
#endif
#endif

// What the libraries' kernels share: the four precisions, data whose type is known only at run time, and sums.
#pragma once
#include "libs/common/factor.h"

#include <cuda_fp8.h>
#include <stdint.h>

#define DEVICE __device__ __forceinline__

constexpr unsigned ALL_LANES = ~0U;

// Defines the kernels NAME_S, NAME_D, NAME_C and NAME_Z, whose body is the last argument and may use the type T and
// `job`.
#define KERNEL_IN_PRECISIONS(name, Job, threads, ...)               \
    KERNEL_IN_REALS(name, Job, threads, __VA_ARGS__)                \
    KERNEL_FOR(name##_C, Complex<float>, Job, threads, __VA_ARGS__) \
    KERNEL_FOR(name##_Z, Complex<double>, Job, threads, __VA_ARGS__)
#define KERNEL_IN_REALS(name, Job, threads, ...)           \
    KERNEL_FOR(name##_S, float, Job, threads, __VA_ARGS__) \
    KERNEL_FOR(name##_D, double, Job, threads, __VA_ARGS__)
#define KERNEL_FOR(name, Type, Job, threads, ...)                             \
    extern "C" __global__ void __launch_bounds__(threads) name(const Job job) \
    {                                                                         \
        using T = Type;                                                       \
        __VA_ARGS__;                                                          \
    }

// ---- Numbers ----

template <class R> struct alignas(2 * sizeof(R)) Complex {
    R re, im;

    friend DEVICE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
    friend DEVICE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
    friend DEVICE Complex operator-(Complex a) { return {-a.re, -a.im}; }
    friend DEVICE Complex operator*(R a, Complex b) { return {a * b.re, a * b.im}; }
    friend DEVICE Complex operator/(Complex a, R b) { return {a.re / b, a.im / b}; }
    friend DEVICE bool operator==(Complex a, Complex b) { return a.re == b.re && a.im == b.im; }
    friend DEVICE Complex operator*(Complex a, Complex b)
    {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }
    // Smith's method, which squares neither part.
    friend DEVICE Complex operator/(Complex a, Complex b)
    {
        if (fabs(b.re) < fabs(b.im))
            a = {a.im, -a.re}, b = {b.im, -b.re};
        R ratio = b.im / b.re;
        return a * Complex{1, -ratio} / (b.re + b.im * ratio);
    }
};

template <class T> struct Precision {
    using Real = T;
    static constexpr cudaDataType type = sizeof(T) == 4 ? CUDA_R_32F : CUDA_R_64F;
};
template <class R> struct Precision<Complex<R>> {
    using Real = R;
    static constexpr cudaDataType type = sizeof(R) == 4 ? CUDA_C_32F : CUDA_C_64F;
};
template <class T> using Real = typename Precision<T>::Real;
template <class T> constexpr bool is_complex = sizeof(T) != sizeof(Real<T>);

// A real type drops the imaginary part.
template <class T> DEVICE T number(Real<T> re, [[maybe_unused]] Real<T> im = 0)
{
    if constexpr (is_complex<T>)
        return {re, im};
    else
        return re;
}

template <class R> DEVICE R real_part(R x) { return x; }
template <class R> DEVICE R real_part(Complex<R> x) { return x.re; }
template <class R> DEVICE R imaginary_part(R) { return 0; }
template <class R> DEVICE R imaginary_part(Complex<R> x) { return x.im; }

template <class T> DEVICE T conjugated(T x, bool wanted = true)
{
    return number<T>(real_part(x), wanted ? -imaginary_part(x) : imaginary_part(x));
}

// BLAS's cheap measure.
template <class T> DEVICE Real<T> size_of(T x)
{
    return is_complex<T> ? fabs(real_part(x)) + fabs(imaginary_part(x)) : fabs(real_part(x));
}

// ---- Data of the types that cuBLAS has. Stores round to nearest; integers and 8-bit floats saturate. ----

// The real type of a complex one; a real type itself.
DEVICE cudaDataType part_type(cudaDataType type)
{
    switch (type) {
    case CUDA_C_32F: return CUDA_R_32F;
    case CUDA_C_64F: return CUDA_R_64F;
    case CUDA_C_16F: return CUDA_R_16F;
    case CUDA_C_16BF: return CUDA_R_16BF;
    case CUDA_C_8I: return CUDA_R_8I;
    default: return type;
    }
}

template <class R> DEVICE R load_part(const void *data, cudaDataType type, int64_t i)
{
    float wide;
    switch (type) {
    case CUDA_R_32F: return static_cast<const float *>(data)[i];
    case CUDA_R_64F: return R(static_cast<const double *>(data)[i]);
    case CUDA_R_32I: return R(static_cast<const int *>(data)[i]);
    case CUDA_R_8I: return static_cast<const int8_t *>(data)[i];
    case CUDA_R_8F_E4M3: return float(static_cast<const __nv_fp8_e4m3 *>(data)[i]);
    case CUDA_R_8F_E5M2: return float(static_cast<const __nv_fp8_e5m2 *>(data)[i]);
    default:
        uint16_t bits = static_cast<const uint16_t *>(data)[i];
        asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(bits));
        return type == CUDA_R_16F ? wide : __uint_as_float(uint32_t(bits) << 16);
    }
}

template <class R> DEVICE void store_part(void *data, cudaDataType type, int64_t i, R value)
{
    uint16_t half;
    uint32_t bits = __float_as_uint(float(value));
    switch (type) {
    case CUDA_R_32F: static_cast<float *>(data)[i] = float(value); break;
    case CUDA_R_64F: static_cast<double *>(data)[i] = value; break;
    case CUDA_R_32I: static_cast<int *>(data)[i] = __double2int_rn(value); break;
    case CUDA_R_8I: static_cast<int8_t *>(data)[i] = int8_t(max(min(__float2int_rn(float(value)), 127), -128)); break;
    case CUDA_R_8F_E4M3: static_cast<__nv_fp8_e4m3 *>(data)[i] = __nv_fp8_e4m3(float(value)); break;
    case CUDA_R_8F_E5M2: static_cast<__nv_fp8_e5m2 *>(data)[i] = __nv_fp8_e5m2(float(value)); break;
    default:
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(float(value)));
        bits = value != value ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
        static_cast<uint16_t *>(data)[i] = type == CUDA_R_16F ? half : uint16_t(bits);
    }
}

// These two stay out of line: they are long, and most data has its kernel's own type.
template <class T> __device__ __noinline__ T load_converted(const void *data, cudaDataType type, int64_t i)
{
    cudaDataType part = part_type(type);
    if (!is_complex<T> || part == type)
        return number<T>(load_part<Real<T>>(data, type, i));
    return number<T>(load_part<Real<T>>(data, part, 2 * i), load_part<Real<T>>(data, part, 2 * i + 1));
}

template <class T>
__device__ __noinline__ void store_parts(void *data, cudaDataType type, int64_t i, Real<T> re, Real<T> im)
{
    cudaDataType part = part_type(type);
    bool both = is_complex<T> && part != type;
    store_part(data, part, i << both, re);
    if (both)
        store_part(data, part, 2 * i + 1, im);
}

// A structure would be passed through local memory.
template <class T> DEVICE void store_converted(void *data, cudaDataType type, int64_t i, T value)
{
    store_parts<T>(data, type, i, real_part(value), imaginary_part(value));
}

// Complex data needs a complex T.
template <class T> DEVICE T load(const void *data, cudaDataType type, int64_t i = 0)
{
    return type == Precision<T>::type ? static_cast<const T *>(data)[i] : load_converted<T>(data, type, i);
}

template <class T> DEVICE void store(void *data, cudaDataType type, int64_t i, T value)
{
    if (type == Precision<T>::type)
        static_cast<T *>(data)[i] = value;
    else
        store_converted(data, type, i, value);
}

template <class T> DEVICE T value_of(const Factor &factor)
{
    return factor.pointer ? load<T>(factor.pointer, factor.type) : number<T>(Real<T>(factor.re), Real<T>(factor.im));
}

// ---- Working together. Every lane of the warp must take part. ----

// Applies a shuffle to each word of a value.
template <class T, class Shuffle> DEVICE T by_words(T value, Shuffle shuffle)
{
    int words[sizeof(T) / sizeof(int)];
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (int &word : words)
        word = shuffle(word);
    __builtin_memcpy(&value, words, sizeof value);
    return value;
}

template <class T> DEVICE T from_lane(T value, unsigned lane)
{
    return by_words(value, [=](int word) { return __shfl_sync(ALL_LANES, word, int(lane)); });
}

struct Add {
    template <class T> DEVICE T operator()(T a, T b) const { return a + b; }
};

// Joins the values of the lanes whose numbers differ only in the bits from `low` to below `high`, for each of them.
template <class T, class Join = Add>
DEVICE T join_lanes(T value, unsigned low = 1, unsigned high = WARP, Join join = {})
{
    for (unsigned bit = low; bit < high; bit *= 2)
        value = join(value, by_words(value, [=](int word) { return __shfl_xor_sync(ALL_LANES, word, int(bit)); }));
    return value;
}

// For every thread of a block that is a power of two of warps.
template <class T, class Join = Add> DEVICE T join_block(T value, Join join = {})
{
    __shared__ T of_warp[WARP];
    unsigned warps = blockDim.x / WARP;
    value = join_lanes(value, 1, WARP, join);
    __syncthreads();
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    return join_lanes(of_warp[threadIdx.x & (warps - 1)], 1, warps, join);
}

DEVICE int64_t thread_in_grid() { return int64_t(blockIdx.x) * blockDim.x + threadIdx.x; }
DEVICE int64_t threads_in_grid() { return int64_t(gridDim.x) * blockDim.x; }

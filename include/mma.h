/* Warp matrix functions: nvcuda::wmma. */
#pragma once
#include "cuda_bf16.h"
#include "cuda_fp16.h"

#if defined(__cplusplus) && defined(__CUDACC__)

#define __HEDDLE_WMMA static __device__ __forceinline__

namespace nvcuda
{
namespace wmma
{

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
}

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision

enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

__HEDDLE_WMMA float __float_to_tf32(float value)
{
    unsigned bits;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(value));
    return __builtin_bit_cast(float, bits);
}

/* What an element type is stored in, how many share one, and what a caller fills a fragment with. */
template <class T, class Storage = T, int Packing = 1, class Value = T> struct __element_traits {
    typedef T element_type;
    typedef Storage storage_element_type;
    typedef Value fill_argument_type;
    enum { __packing = Packing };
};

template <class T> struct helper_traits : __element_traits<T> {
};
template <> struct helper_traits<precision::tf32> : __element_traits<precision::tf32, float, 1, float> {
};
template <>
struct helper_traits<experimental::precision::u4>
    : __element_traits<experimental::precision::u4, unsigned, 8, unsigned> {
};
template <>
struct helper_traits<experimental::precision::s4> : __element_traits<experimental::precision::s4, int, 8, int> {
};
template <>
struct helper_traits<experimental::precision::b1>
    : __element_traits<experimental::precision::b1, unsigned, 32, unsigned> {
};

template <class T, int Count> struct alignas(8) __fragment_base {
    typedef T element_type;
    typedef typename helper_traits<T>::storage_element_type storage_element_type;
    enum { num_elements = Count, num_storage_elements = Count / helper_traits<T>::__packing };

    storage_element_type x[num_storage_elements];
};

/* Only the shapes and types below are defined. */
template <class Use, int m, int n, int k, class T, class Layout = void> class fragment;

template <class T, int Count>
__HEDDLE_WMMA void fill_fragment(__fragment_base<T, Count> &f,
                                 const typename helper_traits<T>::fill_argument_type &value)
{
#pragma unroll
    for (int i = 0; i < f.num_storage_elements; i++)
        f.x[i] = value;
}

#define __HEDDLE_WMMA_FILL(T, Storage, count, mask, repeat)                                                       \
    __HEDDLE_WMMA void fill_fragment(__fragment_base<experimental::precision::T, count> &f, const Storage &value) \
    {                                                                                                             \
        f.x[0] = (Storage)(((unsigned)value & mask) * repeat);                                                    \
    }
__HEDDLE_WMMA_FILL(u4, unsigned, 8, 0xfu, 0x11111111u)
__HEDDLE_WMMA_FILL(s4, int, 8, 0xfu, 0x11111111u)
__HEDDLE_WMMA_FILL(b1, unsigned, 32, 1u, 0xffffffffu)

/* Layouts as clang's built-in functions number them. */
template <class Layout> struct __layout;
template <> struct __layout<row_major> {
    enum { __code = 0 };
};
template <> struct __layout<col_major> {
    enum { __code = 1 };
};

/* In these, `Word` is the type that the built-in functions move the registers in. */
#define __HEDDLE_WMMA_FACTOR(Use, m, n, k, T, count, Memory, Word, load)                                              \
    template <class Layout> class fragment<Use, m, n, k, T, Layout> : public __fragment_base<T, count>                \
    {                                                                                                                 \
    };                                                                                                                \
    template <class Layout>                                                                                           \
    __HEDDLE_WMMA void load_matrix_sync(fragment<Use, m, n, k, T, Layout> &f, const Memory *pointer, unsigned stride) \
    {                                                                                                                 \
        load((Word *)f.x, (const Word *)pointer, stride, __layout<Layout>::__code);                                   \
    }

#define __HEDDLE_WMMA_SUM(m, n, k, T, Word, load, store)                                                          \
    template <> class fragment<accumulator, m, n, k, T> : public __fragment_base<T, m * n / 32>                   \
    {                                                                                                             \
    };                                                                                                            \
    __HEDDLE_WMMA void load_matrix_sync(fragment<accumulator, m, n, k, T> &f, const T *pointer, unsigned stride,  \
                                        layout_t layout)                                                          \
    {                                                                                                             \
        if (layout == mem_row_major)                                                                              \
            load((Word *)f.x, (const Word *)pointer, stride, 0);                                                  \
        else                                                                                                      \
            load((Word *)f.x, (const Word *)pointer, stride, 1);                                                  \
    }                                                                                                             \
    __HEDDLE_WMMA void store_matrix_sync(T *pointer, const fragment<accumulator, m, n, k, T> &f, unsigned stride, \
                                         layout_t layout)                                                         \
    {                                                                                                             \
        if (layout == mem_row_major)                                                                              \
            store((Word *)pointer, (Word *)f.x, stride, 0);                                                       \
        else                                                                                                      \
            store((Word *)pointer, (Word *)f.x, stride, 1);                                                       \
    }

#define __HEDDLE_WMMA_PRODUCT(name, m, n, k, D, T, C, ...)                                                          \
    template <class LayoutA, class LayoutB>                                                                         \
    __HEDDLE_WMMA void name(fragment<accumulator, m, n, k, D> &d, const fragment<matrix_a, m, n, k, T, LayoutA> &a, \
                            const fragment<matrix_b, m, n, k, T, LayoutB> &b,                                       \
                            const fragment<accumulator, m, n, k, C> &c, __VA_ARGS__)

#define __HEDDLE_WMMA_OPERANDS(DWord, Word, CWord)                          \
    (DWord *)d.x, (const Word *)a.x, (const Word *)b.x, (const CWord *)c.x, \
        2 * __layout<LayoutA>::__code + __layout<LayoutB>::__code

/* Only sums of integers saturate: for floats, PTX dropped that in version 6.5. */
#define __HEDDLE_WMMA_FLOATS(m, n, k, D, DWord, T, Word, C, CWord, multiply) \
    __HEDDLE_WMMA_PRODUCT(mma_sync, m, n, k, D, T, C, bool = false)          \
    {                                                                        \
        multiply(__HEDDLE_WMMA_OPERANDS(DWord, Word, CWord), 0);             \
    }

#define __HEDDLE_WMMA_INTEGERS(m, n, k, T, Memory, family, suffix)                             \
    __HEDDLE_WMMA_FACTOR(matrix_a, m, n, k, T, m *k / 32, Memory, int, family##_ld_a_##suffix) \
    __HEDDLE_WMMA_FACTOR(matrix_b, m, n, k, T, n *k / 32, Memory, int, family##_ld_b_##suffix) \
    __HEDDLE_WMMA_PRODUCT(mma_sync, m, n, k, int, T, int, bool saturate = false)               \
    {                                                                                          \
        if (saturate)                                                                          \
            family##_mma_##suffix(__HEDDLE_WMMA_OPERANDS(int, int, int), 1);                   \
        else                                                                                   \
            family##_mma_##suffix(__HEDDLE_WMMA_OPERANDS(int, int, int), 0);                   \
    }

#define __HEDDLE_WMMA_SHAPE(m, n, shape)                                                                          \
    __HEDDLE_WMMA_SUM(m, n, 16, __half, int, __hmma_##shape##_ld_c_f16, __hmma_##shape##_st_c_f16)                \
    __HEDDLE_WMMA_SUM(m, n, 16, float, float, __hmma_##shape##_ld_c_f32, __hmma_##shape##_st_c_f32)               \
    __HEDDLE_WMMA_SUM(m, n, 16, int, int, __imma_##shape##_ld_c, __imma_##shape##_st_c_i32)                       \
    __HEDDLE_WMMA_FACTOR(matrix_a, m, n, 16, __half, 16, __half, int, __hmma_##shape##_ld_a)                      \
    __HEDDLE_WMMA_FACTOR(matrix_b, m, n, 16, __half, 16, __half, int, __hmma_##shape##_ld_b)                      \
    __HEDDLE_WMMA_FLOATS(m, n, 16, __half, int, __half, int, __half, int, __hmma_##shape##_mma_f16f16)            \
    __HEDDLE_WMMA_FLOATS(m, n, 16, __half, int, __half, int, float, float, __hmma_##shape##_mma_f16f32)           \
    __HEDDLE_WMMA_FLOATS(m, n, 16, float, float, __half, int, __half, int, __hmma_##shape##_mma_f32f16)           \
    __HEDDLE_WMMA_FLOATS(m, n, 16, float, float, __half, int, float, float, __hmma_##shape##_mma_f32f32)          \
    __HEDDLE_WMMA_FACTOR(matrix_a, m, n, 16, __nv_bfloat16, m / 2, __nv_bfloat16, int, __mma_bf16_##shape##_ld_a) \
    __HEDDLE_WMMA_FACTOR(matrix_b, m, n, 16, __nv_bfloat16, n / 2, __nv_bfloat16, int, __mma_bf16_##shape##_ld_b) \
    __HEDDLE_WMMA_FLOATS(m, n, 16, float, float, __nv_bfloat16, int, float, float, __mma_bf16_##shape##_mma_f32)  \
    __HEDDLE_WMMA_INTEGERS(m, n, 16, signed char, signed char, __imma_##shape, s8)                                \
    __HEDDLE_WMMA_INTEGERS(m, n, 16, unsigned char, unsigned char, __imma_##shape, u8)

__HEDDLE_WMMA_SHAPE(16, 16, m16n16k16)
__HEDDLE_WMMA_SHAPE(32, 8, m32n8k16)
__HEDDLE_WMMA_SHAPE(8, 32, m8n32k16)

__HEDDLE_WMMA_SUM(16, 16, 8, float, float, __mma_tf32_m16n16k8_ld_c, __mma_m16n16k8_st_c_f32)
__HEDDLE_WMMA_FACTOR(matrix_a, 16, 16, 8, precision::tf32, 4, float, int, __mma_tf32_m16n16k8_ld_a)
__HEDDLE_WMMA_FACTOR(matrix_b, 16, 16, 8, precision::tf32, 4, float, int, __mma_tf32_m16n16k8_ld_b)
__HEDDLE_WMMA_FLOATS(16, 16, 8, float, float, precision::tf32, int, float, float, __mma_tf32_m16n16k8_mma_f32)

__HEDDLE_WMMA_SUM(8, 8, 4, double, double, __dmma_m8n8k4_ld_c, __dmma_m8n8k4_st_c_f64)
__HEDDLE_WMMA_FACTOR(matrix_a, 8, 8, 4, double, 1, double, double, __dmma_m8n8k4_ld_a)
__HEDDLE_WMMA_FACTOR(matrix_b, 8, 8, 4, double, 1, double, double, __dmma_m8n8k4_ld_b)
__HEDDLE_WMMA_FLOATS(8, 8, 4, double, double, double, double, double, double, __dmma_m8n8k4_mma_f64)

__HEDDLE_WMMA_SUM(8, 8, 32, int, int, __imma_m8n8k32_ld_c, __imma_m8n8k32_st_c_i32)
__HEDDLE_WMMA_INTEGERS(8, 8, 32, experimental::precision::s4, void, __imma_m8n8k32, s4)
__HEDDLE_WMMA_INTEGERS(8, 8, 32, experimental::precision::u4, void, __imma_m8n8k32, u4)

__HEDDLE_WMMA_SUM(8, 8, 128, int, int, __bmma_m8n8k128_ld_c, __bmma_m8n8k128_st_c_i32)
__HEDDLE_WMMA_FACTOR(matrix_a, 8, 8, 128, experimental::precision::b1, 32, void, int, __bmma_m8n8k128_ld_a_b1)
__HEDDLE_WMMA_FACTOR(matrix_b, 8, 8, 128, experimental::precision::b1, 32, void, int, __bmma_m8n8k128_ld_b_b1)
__HEDDLE_WMMA_PRODUCT(bmma_sync, 8, 8, 128, int, experimental::precision::b1, int,
                      experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
                      experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
#if __CUDA_ARCH__ >= 800
    if (operation == experimental::bmmaBitOpAND)
        return __bmma_m8n8k128_mma_and_popc_b1(__HEDDLE_WMMA_OPERANDS(int, int, int));
#endif
    if (operation != experimental::bmmaBitOpXOR)
        __builtin_trap();
    __bmma_m8n8k128_mma_xor_popc_b1(__HEDDLE_WMMA_OPERANDS(int, int, int));
}

} // namespace wmma
} // namespace nvcuda

#undef __HEDDLE_WMMA
#undef __HEDDLE_WMMA_FILL
#undef __HEDDLE_WMMA_FACTOR
#undef __HEDDLE_WMMA_SUM
#undef __HEDDLE_WMMA_PRODUCT
#undef __HEDDLE_WMMA_OPERANDS
#undef __HEDDLE_WMMA_FLOATS
#undef __HEDDLE_WMMA_INTEGERS
#undef __HEDDLE_WMMA_SHAPE
#endif

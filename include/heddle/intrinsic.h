/* How the device headers define their functions. */
#pragma once
#include "qualifiers.h"

/* With no debug information of its own, an intrinsic is reported at the line that calls it. */
#ifdef __CUDA__
#define __HEDDLE_INLINE __inline__ __attribute__((always_inline, nodebug))
#else
#define __HEDDLE_INLINE __inline__
#endif
#define __HEDDLE_DEVICE __device__ __HEDDLE_INLINE
#define __HEDDLE_ANYWHERE __host__ __device__ __HEDDLE_INLINE

/* For a function that some CUDA release lacked, so that programs define it themselves. Being a template, ours gives
 * way to theirs. */
#define __HEDDLE_REPLACEABLE template <int = 0> __HEDDLE_DEVICE

/* `asm` for PTX that concerns one thread. Otherwise clang takes it for a collective, and unrolls no loop around it. */
#if defined(__CUDA__) && __clang_major__ >= 20
#define __HEDDLE_SOLITARY [[clang::noconvergent]]
#else
#define __HEDDLE_SOLITARY
#endif
#define __HEDDLE_PTX(...)                       \
    do                                          \
        __HEDDLE_SOLITARY { asm(__VA_ARGS__); } \
    while (0)
#define __HEDDLE_VOLATILE_PTX(...)                       \
    do                                                   \
        __HEDDLE_SOLITARY { asm volatile(__VA_ARGS__); } \
    while (0)

/* A statement of PTX in a function that the host has too. */
#ifdef __CUDA_ARCH__
#define __HEDDLE_DEVICE_PTX(...) __HEDDLE_PTX(__VA_ARGS__)
#else
#define __HEDDLE_DEVICE_PTX(...) __builtin_unreachable()
#endif

/* Whether this is the device pass for at least this architecture, as in __HEDDLE_SM(80). */
#ifdef __CUDA_ARCH__
#define __HEDDLE_SM(number) (__CUDA_ARCH__ >= (number) * 10)
#else
#define __HEDDLE_SM(number) 0
#endif

namespace __heddle
{
template <bool, class _Type = void> struct enable_if {
};
template <class _Type> struct enable_if<true, _Type> {
    typedef _Type type;
};

/* Names a type in a parameter that takes no part in deduction. */
template <class _Type> using same = typename enable_if<true, _Type>::type;

template <class _To, class _From> __HEDDLE_ANYWHERE _To bit_cast(const _From &from)
{
    static_assert(sizeof(_To) == sizeof(_From), "the two types must have one size");
    _To to;
    __builtin_memcpy((void *)&to, (const void *)&from, sizeof to);
    return to;
}
} // namespace __heddle

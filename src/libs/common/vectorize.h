/* Loops that are compiled for each vector width, of which the widest that the CPU has is used. */
#pragma once

#define INLINED static inline __attribute__((always_inline))

/* Begins the definition of `static void name parameters`: VECTORIZED(fill, (float *x, size_t n), (x, n)) { ... }.
 * What the body calls should be INLINED. */
#if defined(__x86_64__)
#define VECTORIZED(name, parameters, arguments)                                                       \
    INLINED void name##_body parameters;                                                              \
    __attribute__((target("avx512f,avx512bw,avx512vl,fma"))) static void name##_avx512 parameters     \
    {                                                                                                 \
        name##_body arguments;                                                                        \
    }                                                                                                 \
    __attribute__((target("avx2,fma"))) static void name##_avx2 parameters { name##_body arguments; } \
    static void name parameters                                                                       \
    {                                                                                                 \
        if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))                 \
            name##_avx512 arguments;                                                                  \
        else if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))                     \
            name##_avx2 arguments;                                                                    \
        else                                                                                          \
            name##_body arguments;                                                                    \
    }                                                                                                 \
    INLINED void name##_body parameters
#else
#define VECTORIZED(name, parameters, arguments) static void name parameters
#endif

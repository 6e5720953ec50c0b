/* NVSHMEM's calls for each type and each caller. All come down to an action: a kernel runs it in place, and the host
 * has the library run it, at once or in a stream. */
#pragma once
#pragma GCC system_header
#include "state.h"

#include <cuda_runtime.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Has `bind` called with this PE's state whenever that changes. */
void heddleShmemRegister(int format, void (*bind)(HeddleShmem *state));
HeddleShmem *heddleShmemState(void);
uint64_t heddleShmemRun(HeddleShmemCall call);
int heddleShmemEnqueue(HeddleShmemCall call, cudaStream_t stream);
#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
#include "actions.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define HEDDLE_SHMEM_BOTH static __host__ __device__ __forceinline__
#define HEDDLE_SHMEM_IN_KERNELS(...) __VA_ARGS__

/* Each source has its own, so that none needs relocatable device code. */
static __managed__ HeddleShmem *heddle_shmem_state;
static void heddle_shmem_bind(HeddleShmem *state) { heddle_shmem_state = state; }
__attribute__((constructor)) static void heddle_shmem_register(void)
{
    heddleShmemRegister(HEDDLE_SHMEM_FORMAT, heddle_shmem_bind);
}

HEDDLE_SHMEM_INLINE uint64_t heddle_shmem_run(HeddleShmemCall call, int scope)
{
    return heddle_shmem_act(heddle_shmem_state, call, heddle_shmem_group(scope));
}
#else
#define HEDDLE_SHMEM_BOTH static inline
#define HEDDLE_SHMEM_IN_KERNELS(...)
#endif

#ifdef __CUDA_ARCH__
#define HEDDLE_SHMEM_STATE heddle_shmem_state
#define HEDDLE_SHMEM_RUN(call) heddle_shmem_run(call, HEDDLE_SHMEM_THREAD)
#else
#define HEDDLE_SHMEM_STATE heddleShmemState()
#define HEDDLE_SHMEM_RUN(call) heddleShmemRun(call)
#endif

/* ---- Describing a call ---- */

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_span(int action, void *dest, const void *source, size_t count,
                                                       size_t size, int pe)
{
    HeddleShmemCall call = {action, pe, dest, source, count, size};
    return call;
}

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_strides(int action, void *dest, const void *source,
                                                          ptrdiff_t dest_stride, ptrdiff_t source_stride, size_t count,
                                                          size_t size, int pe)
{
    HeddleShmemCall call = {action, pe, dest, source, count, size};
    call.dest_gap = dest_stride - 1;
    call.source_gap = source_stride - 1;
    return call;
}

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_signal(void *dest, const void *source, size_t count, size_t size,
                                                         uint64_t *signal, uint64_t value, int op, int pe)
{
    HeddleShmemCall call = {HEDDLE_SHMEM_put, pe, dest, source, count, size, op, 0, value, 0, signal};
    return call;
}

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_word(const void *word, size_t size, int op, uint64_t value,
                                                       uint64_t expected, int pe)
{
    HeddleShmemCall call = {HEDDLE_SHMEM_word, pe, (void *)word, NULL, 1, size, op, 0, value, expected};
    return call;
}

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_watch(int action, int answer, const volatile void *words,
                                                        size_t count, size_t size, int number, int comparison,
                                                        const void *values, uint64_t value, const int *skipped,
                                                        size_t *indices)
{
    HeddleShmemCall call = {action, 0, (void *)words, values, count, size, comparison, number, value};
    call.answer = answer;
    call.skipped = skipped;
    call.indices = indices;
    return call;
}

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_team(int action, nvshmem_team_t team, void *dest, const void *source,
                                                       size_t count, size_t size, int root, int op, int number)
{
    HeddleShmemCall call = {action, root, dest, source, count, size, op, number};
    call.team = team;
    return call;
}

HEDDLE_SHMEM_BOTH HeddleShmemCall heddle_shmem_of_action(int action, int team_or_status)
{
    HeddleShmemCall call = {action};
    call.value = call.team = team_or_status;
    return call;
}

/* ---- The forms of a call ---- */

#define HEDDLE_SHMEM_LIST(...) __VA_ARGS__
#define HEDDLE_SHMEM_WITH_STREAM(parameters) (HEDDLE_SHMEM_LIST parameters, cudaStream_t stream)

#define HEDDLE_SHMEM_PLAIN(Result, function, parameters, call) \
    HEDDLE_SHMEM_BOTH Result function parameters { return (Result)HEDDLE_SHMEM_RUN(call); }

#define HEDDLE_SHMEM_IN_GROUP(scope, Result, function, parameters, call) \
    HEDDLE_SHMEM_IN_KERNELS(                                             \
        HEDDLE_SHMEM_INLINE Result function parameters { return (Result)heddle_shmem_run(call, scope); })

#define HEDDLE_SHMEM_IN_STREAM(Result, function, parameters, call) \
    static inline Result function parameters { return (Result)heddleShmemEnqueue(call, stream); }

#define HEDDLE_SHMEM_ALL_FORMS_WITH(Result, name, parameters, stream_parameters, call)           \
    HEDDLE_SHMEM_PLAIN(Result, nvshmem_##name, parameters, call)                                 \
    HEDDLE_SHMEM_IN_GROUP(HEDDLE_SHMEM_WARP, Result, nvshmemx_##name##_warp, parameters, call)   \
    HEDDLE_SHMEM_IN_GROUP(HEDDLE_SHMEM_BLOCK, Result, nvshmemx_##name##_block, parameters, call) \
    HEDDLE_SHMEM_IN_STREAM(Result, nvshmemx_##name##_on_stream, stream_parameters, call)

#define HEDDLE_SHMEM_ALL_FORMS(Result, name, parameters, call) \
    HEDDLE_SHMEM_ALL_FORMS_WITH(Result, name, parameters, HEDDLE_SHMEM_WITH_STREAM(parameters), call)

#define HEDDLE_SHMEM_PLAIN_OR_IN_STREAM(Result, name, parameters, call) \
    HEDDLE_SHMEM_PLAIN(Result, nvshmem_##name, parameters, call)        \
    HEDDLE_SHMEM_IN_STREAM(void, nvshmemx_##name##_on_stream, HEDDLE_SHMEM_WITH_STREAM(parameters), call)

/* ---- Puts and gets ---- */

#define HEDDLE_SHMEM_SPAN(T) T *dest, const T *source, size_t count
#define HEDDLE_SHMEM_SIGNAL uint64_t *signal, uint64_t value, int op, int pe

#define HEDDLE_SHMEM_TRANSFERS(put, get, suffix, T, size)                                           \
    HEDDLE_SHMEM_ALL_FORMS(void, put##suffix, (HEDDLE_SHMEM_SPAN(T), int pe),                       \
                           heddle_shmem_of_span(HEDDLE_SHMEM_put, dest, source, count, size, pe))   \
    HEDDLE_SHMEM_ALL_FORMS(void, get##suffix, (HEDDLE_SHMEM_SPAN(T), int pe),                       \
                           heddle_shmem_of_span(HEDDLE_SHMEM_get, dest, source, count, size, pe))   \
    HEDDLE_SHMEM_ALL_FORMS(void, put##_signal##suffix, (HEDDLE_SHMEM_SPAN(T), HEDDLE_SHMEM_SIGNAL), \
                           heddle_shmem_of_signal(dest, source, count, size, signal, value, op, pe))

#define HEDDLE_SHMEM_CONTIGUOUS(put, get, T, size) \
    HEDDLE_SHMEM_TRANSFERS(put, get, , T, size)    \
    HEDDLE_SHMEM_TRANSFERS(put, get, _nbi, T, size)

#define HEDDLE_SHMEM_STRIDED(name, action, T, size)                                                                    \
    HEDDLE_SHMEM_ALL_FORMS(                                                                                            \
        void, name, (T * dest, const T *source, ptrdiff_t dest_stride, ptrdiff_t source_stride, size_t count, int pe), \
        heddle_shmem_of_strides(HEDDLE_SHMEM_##action, dest, source, dest_stride, source_stride, count, size, pe))

#define HEDDLE_SHMEM_SIZED(bits)                                    \
    HEDDLE_SHMEM_CONTIGUOUS(put##bits, get##bits, void, (bits) / 8) \
    HEDDLE_SHMEM_STRIDED(iput##bits, put, void, (bits) / 8)         \
    HEDDLE_SHMEM_STRIDED(iget##bits, get, void, (bits) / 8)

/* ---- Collectives ---- */

#define HEDDLE_SHMEM_COLLECTIVE(name, action, T, size, op, number) \
    HEDDLE_SHMEM_ALL_FORMS(                                        \
        int, name, (nvshmem_team_t team, HEDDLE_SHMEM_SPAN(T)),    \
        heddle_shmem_of_team(HEDDLE_SHMEM_##action, team, dest, source, count, size, 0, op, number))

#define HEDDLE_SHMEM_COLLECTIVES(prefix, suffix, T, size)                                                             \
    HEDDLE_SHMEM_ALL_FORMS(int, prefix##broadcast##suffix, (nvshmem_team_t team, HEDDLE_SHMEM_SPAN(T), int root),     \
                           heddle_shmem_of_team(HEDDLE_SHMEM_broadcast, team, dest, source, count, size, root, 0, 0)) \
    HEDDLE_SHMEM_COLLECTIVE(prefix##fcollect##suffix, fcollect, T, size, 0, 0)                                        \
    HEDDLE_SHMEM_COLLECTIVE(prefix##alltoall##suffix, alltoall, T, size, 0, 0)

/* `op` starts with an underscore, as C++ reserves `and`. */
#define HEDDLE_SHMEM_REDUCTION(name, T, op, number)                                            \
    HEDDLE_SHMEM_COLLECTIVE(name##op##_reduce, reduce, T, sizeof(T), HEDDLE_SHMEM##op, number) \
    HEDDLE_SHMEM_COLLECTIVE(name##op##_reducescatter, reducescatter, T, sizeof(T), HEDDLE_SHMEM##op, number)

#define HEDDLE_SHMEM_BARRIER(name) \
    HEDDLE_SHMEM_ALL_FORMS(int, name, (nvshmem_team_t team), heddle_shmem_of_action(HEDDLE_SHMEM_barrier, team))

#define HEDDLE_SHMEM_FOR_THE_WORLD(name, action)                           \
    HEDDLE_SHMEM_ALL_FORMS_WITH(void, name, (void), (cudaStream_t stream), \
                                heddle_shmem_of_action(HEDDLE_SHMEM_##action, NVSHMEM_TEAM_WORLD))

/* ---- Single words ---- */

#define HEDDLE_SHMEM_WORD_OF(name, T)                                                                                 \
    HEDDLE_SHMEM_BOTH uint64_t heddle_shmem_bits_of_##name(T value)                                                   \
    {                                                                                                                 \
        uint64_t bits = 0;                                                                                            \
        memcpy(&bits, &value, sizeof value);                                                                          \
        return bits;                                                                                                  \
    }                                                                                                                 \
    HEDDLE_SHMEM_BOTH T heddle_shmem_word_of_##name(const T *word, int op, uint64_t value, uint64_t expected, int pe) \
    {                                                                                                                 \
        uint64_t bits = HEDDLE_SHMEM_RUN(heddle_shmem_of_word(word, sizeof(T), op, value, expected, pe));             \
        T earlier;                                                                                                    \
        memcpy((void *)&earlier, &bits, sizeof earlier);                                                              \
        return earlier;                                                                                               \
    }

#define HEDDLE_SHMEM_READ(name, T, function)                                     \
    HEDDLE_SHMEM_BOTH T function(const T *source, int pe)                        \
    {                                                                            \
        return heddle_shmem_word_of_##name(source, HEDDLE_SHMEM_LOAD, 0, 0, pe); \
    }

#define HEDDLE_SHMEM_CHANGE(name, T, Result, function, op)                                                         \
    HEDDLE_SHMEM_BOTH Result function(T *dest, T value, int pe)                                                    \
    {                                                                                                              \
        return (Result)heddle_shmem_word_of_##name(dest, HEDDLE_SHMEM_##op, heddle_shmem_bits_of_##name(value), 0, \
                                                   pe);                                                            \
    }

#define HEDDLE_SHMEM_ATOMIC(name, T, ending, op)                            \
    HEDDLE_SHMEM_CHANGE(name, T, void, nvshmem_##name##_atomic##ending, op) \
    HEDDLE_SHMEM_CHANGE(name, T, T, nvshmem_##name##_atomic_fetch##ending, op)

/* ---- Waits ---- */

#define HEDDLE_SHMEM_SIGN(T) ((T)(-1) < 0 ? HEDDLE_SHMEM_SIGNED : HEDDLE_SHMEM_UNSIGNED)

#define HEDDLE_SHMEM_WATCH(action, answer, T, count, ...)                                                              \
    heddle_shmem_of_watch(HEDDLE_SHMEM_##action, HEDDLE_SHMEM_##answer, words, count, sizeof(T), HEDDLE_SHMEM_SIGN(T), \
                          comparison, __VA_ARGS__)

#define HEDDLE_SHMEM_SEARCHES(stem, action, T, suffix, wanted, values, value)                                  \
    HEDDLE_SHMEM_PLAIN(size_t, stem##_any##suffix,                                                             \
                       (T * words, size_t count, const int *skipped, int comparison, wanted),                  \
                       HEDDLE_SHMEM_WATCH(action, ANY, T, count, values, value, skipped, NULL))                \
    HEDDLE_SHMEM_PLAIN(size_t, stem##_some##suffix,                                                            \
                       (T * words, size_t count, size_t *indices, const int *skipped, int comparison, wanted), \
                       HEDDLE_SHMEM_WATCH(action, SOME, T, count, values, value, skipped, indices))

#define HEDDLE_SHMEM_WAITS_FOR_MANY(name, T, suffix, wanted, values, value)                                \
    HEDDLE_SHMEM_PLAIN_OR_IN_STREAM(void, name##_wait_until_all##suffix,                                   \
                                    (T * words, size_t count, const int *skipped, int comparison, wanted), \
                                    HEDDLE_SHMEM_WATCH(wait, ALL, T, count, values, value, skipped, NULL)) \
    HEDDLE_SHMEM_PLAIN(int, nvshmem_##name##_test_all##suffix,                                             \
                       (T * words, size_t count, const int *skipped, int comparison, wanted),              \
                       HEDDLE_SHMEM_WATCH(test, ALL, T, count, values, value, skipped, NULL))              \
    HEDDLE_SHMEM_SEARCHES(nvshmem_##name##_wait_until, wait, T, suffix, wanted, values, value)             \
    HEDDLE_SHMEM_SEARCHES(nvshmem_##name##_test, test, T, suffix, wanted, values, value)

/* ---- What each class of types has ---- */

#define HEDDLE_SHMEM_NUMBER(name, T, number)                                                                  \
    HEDDLE_SHMEM_CONTIGUOUS(name##_put, name##_get, T, sizeof(T))                                             \
    HEDDLE_SHMEM_STRIDED(name##_iput, put, T, sizeof(T))                                                      \
    HEDDLE_SHMEM_STRIDED(name##_iget, get, T, sizeof(T))                                                      \
    HEDDLE_SHMEM_COLLECTIVES(name##_, , T, sizeof(T))                                                         \
    HEDDLE_SHMEM_REDUCTION(name, T, _sum, number)                                                             \
    HEDDLE_SHMEM_REDUCTION(name, T, _prod, number)                                                            \
    HEDDLE_SHMEM_REDUCTION(name, T, _min, number)                                                             \
    HEDDLE_SHMEM_REDUCTION(name, T, _max, number)                                                             \
    HEDDLE_SHMEM_WORD_OF(name, T)                                                                             \
    HEDDLE_SHMEM_READ(name, T, nvshmem_##name##_g)                                                            \
    HEDDLE_SHMEM_CHANGE(name, T, void, nvshmem_##name##_p, STORE)                                             \
    HEDDLE_SHMEM_IN_STREAM(                                                                                   \
        void, nvshmemx_##name##_p_on_stream, (T * dest, T value, int pe, cudaStream_t stream),                \
        heddle_shmem_of_word(dest, sizeof(T), HEDDLE_SHMEM_STORE, heddle_shmem_bits_of_##name(value), 0, pe)) \
    static inline T nvshmemx_##name##_g_on_stream(const T *source, int pe, cudaStream_t stream)               \
    {                                                                                                         \
        cudaStreamSynchronize(stream);                                                                        \
        return nvshmem_##name##_g(source, pe);                                                                \
    }

#define HEDDLE_SHMEM_INTEGER(name, T)                            \
    HEDDLE_SHMEM_NUMBER(name, T, HEDDLE_SHMEM_SIGN(T))           \
    HEDDLE_SHMEM_REDUCTION(name, T, _and, HEDDLE_SHMEM_UNSIGNED) \
    HEDDLE_SHMEM_REDUCTION(name, T, _or, HEDDLE_SHMEM_UNSIGNED)  \
    HEDDLE_SHMEM_REDUCTION(name, T, _xor, HEDDLE_SHMEM_UNSIGNED)

#define HEDDLE_SHMEM_WATCHED(name, T)                                                                       \
    HEDDLE_SHMEM_INTEGER(name, T)                                                                           \
    HEDDLE_SHMEM_PLAIN_OR_IN_STREAM(void, name##_wait_until, (volatile T * words, int comparison, T value), \
                                    HEDDLE_SHMEM_WATCH(wait, ONE, T, 1, NULL, value, NULL, NULL))           \
    HEDDLE_SHMEM_PLAIN(int, nvshmem_##name##_test, (volatile T * words, int comparison, T value),           \
                       HEDDLE_SHMEM_WATCH(test, ALL, T, 1, NULL, value, NULL, NULL))                        \
    HEDDLE_SHMEM_WAITS_FOR_MANY(name, T, , T value, NULL, value)                                            \
    HEDDLE_SHMEM_WAITS_FOR_MANY(name, T, _vector, const T *values, values, 0)

#define HEDDLE_SHMEM_SWAPPED(name, T)                                      \
    HEDDLE_SHMEM_READ(name, T, nvshmem_##name##_atomic_fetch)              \
    HEDDLE_SHMEM_CHANGE(name, T, void, nvshmem_##name##_atomic_set, STORE) \
    HEDDLE_SHMEM_CHANGE(name, T, T, nvshmem_##name##_atomic_swap, SWAP)

#define HEDDLE_SHMEM_COUNTER(name, T)                                                                                 \
    HEDDLE_SHMEM_WATCHED(name, T)                                                                                     \
    HEDDLE_SHMEM_SWAPPED(name, T)                                                                                     \
    HEDDLE_SHMEM_ATOMIC(name, T, _add, ADD)                                                                           \
    HEDDLE_SHMEM_ATOMIC(name, T, _and, AND)                                                                           \
    HEDDLE_SHMEM_ATOMIC(name, T, _or, OR)                                                                             \
    HEDDLE_SHMEM_ATOMIC(name, T, _xor, XOR)                                                                           \
    HEDDLE_SHMEM_BOTH void nvshmem_##name##_atomic_inc(T *dest, int pe) { nvshmem_##name##_atomic_add(dest, 1, pe); } \
    HEDDLE_SHMEM_BOTH T nvshmem_##name##_atomic_fetch_inc(T *dest, int pe)                                            \
    {                                                                                                                 \
        return nvshmem_##name##_atomic_fetch_add(dest, 1, pe);                                                        \
    }                                                                                                                 \
    HEDDLE_SHMEM_BOTH T nvshmem_##name##_atomic_compare_swap(T *dest, T expected, T value, int pe)                    \
    {                                                                                                                 \
        return heddle_shmem_word_of_##name(dest, HEDDLE_SHMEM_COMPARE_SWAP, (uint64_t)value, (uint64_t)expected, pe); \
    }

#define HEDDLE_SHMEM_REAL(name, T)                                                                               \
    HEDDLE_SHMEM_NUMBER(name, T, HEDDLE_SHMEM_FLOAT)                                                             \
    HEDDLE_SHMEM_SWAPPED(name, T)                                                                                \
    HEDDLE_SHMEM_BOTH T nvshmemx_##name##_atomic_fetch_add(T *dest, T value, int pe)                             \
    {                                                                                                            \
        for (T seen = 0;;) {                                                                                     \
            uint64_t guess = heddle_shmem_bits_of_##name(seen), sum = heddle_shmem_bits_of_##name(seen + value); \
            seen = heddle_shmem_word_of_##name(dest, HEDDLE_SHMEM_COMPARE_SWAP, sum, guess, pe);                 \
            if (heddle_shmem_bits_of_##name(seen) == guess)                                                      \
                return seen;                                                                                     \
        }                                                                                                        \
    }                                                                                                            \
    HEDDLE_SHMEM_BOTH void nvshmemx_##name##_atomic_add(T *dest, T value, int pe)                                \
    {                                                                                                            \
        nvshmemx_##name##_atomic_fetch_add(dest, value, pe);                                                     \
    }

// clang-format off
HEDDLE_SHMEM_REAL(float, float)
HEDDLE_SHMEM_REAL(double, double)
#ifdef __CUDACC__
HEDDLE_SHMEM_NUMBER(half, __half, HEDDLE_SHMEM_FLOAT)
HEDDLE_SHMEM_NUMBER(bfloat16, __nv_bfloat16, HEDDLE_SHMEM_BFLOAT)
#endif
HEDDLE_SHMEM_INTEGER(char, char)
HEDDLE_SHMEM_INTEGER(schar, signed char)
HEDDLE_SHMEM_INTEGER(uchar, unsigned char)
HEDDLE_SHMEM_INTEGER(int8, int8_t)
HEDDLE_SHMEM_INTEGER(uint8, uint8_t)
HEDDLE_SHMEM_INTEGER(int16, int16_t)
HEDDLE_SHMEM_INTEGER(uint16, uint16_t)
HEDDLE_SHMEM_WATCHED(short, short)
HEDDLE_SHMEM_WATCHED(ushort, unsigned short)
HEDDLE_SHMEM_COUNTER(int, int)
HEDDLE_SHMEM_COUNTER(uint, unsigned)
HEDDLE_SHMEM_COUNTER(long, long)
HEDDLE_SHMEM_COUNTER(ulong, unsigned long)
HEDDLE_SHMEM_COUNTER(longlong, long long)
HEDDLE_SHMEM_COUNTER(ulonglong, unsigned long long)
HEDDLE_SHMEM_COUNTER(int32, int32_t)
HEDDLE_SHMEM_COUNTER(uint32, uint32_t)
HEDDLE_SHMEM_COUNTER(int64, int64_t)
HEDDLE_SHMEM_COUNTER(uint64, uint64_t)
HEDDLE_SHMEM_COUNTER(size, size_t)
HEDDLE_SHMEM_COUNTER(ptrdiff, ptrdiff_t)

HEDDLE_SHMEM_SIZED(8) HEDDLE_SHMEM_SIZED(16) HEDDLE_SHMEM_SIZED(32) HEDDLE_SHMEM_SIZED(64) HEDDLE_SHMEM_SIZED(128)
HEDDLE_SHMEM_CONTIGUOUS(putmem, getmem, void, 1)
HEDDLE_SHMEM_COLLECTIVES(, mem, void, 1)

HEDDLE_SHMEM_BARRIER(barrier) HEDDLE_SHMEM_BARRIER(sync) HEDDLE_SHMEM_BARRIER(team_sync)
HEDDLE_SHMEM_FOR_THE_WORLD(barrier_all, barrier) HEDDLE_SHMEM_FOR_THE_WORLD(sync_all, barrier)
HEDDLE_SHMEM_FOR_THE_WORLD(quiet, quiet) HEDDLE_SHMEM_FOR_THE_WORLD(fence, quiet)
HEDDLE_SHMEM_PLAIN(void, nvshmem_global_exit, (int status), heddle_shmem_of_action(HEDDLE_SHMEM_global_exit, status))

/* A signal is a put of nothing, so that it follows earlier puts. */
HEDDLE_SHMEM_PLAIN(void, nvshmemx_signal_op, (HEDDLE_SHMEM_SIGNAL),
                   heddle_shmem_of_signal(NULL, NULL, 0, 0, signal, value, op, pe))
HEDDLE_SHMEM_IN_STREAM(void, nvshmemx_signal_op_on_stream, (HEDDLE_SHMEM_SIGNAL, cudaStream_t stream),
                       heddle_shmem_of_signal(NULL, NULL, 0, 0, signal, value, op, pe))
HEDDLE_SHMEM_PLAIN_OR_IN_STREAM(uint64_t, signal_wait_until, (uint64_t *words, int comparison, uint64_t value),
                                HEDDLE_SHMEM_WATCH(wait, ONE, uint64_t, 1, NULL, value, NULL, NULL))
HEDDLE_SHMEM_PLAIN(uint64_t, nvshmem_signal_fetch, (const uint64_t *signal),
                   heddle_shmem_of_span(HEDDLE_SHMEM_test, (void *)signal, NULL, 1, sizeof *signal, 0))
    // clang-format on

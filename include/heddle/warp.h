/* What the lanes of a warp do together: shuffles, votes, matches and reductions. */
#pragma once
#include "intrinsic.h"

__HEDDLE_DEVICE void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }
__HEDDLE_DEVICE unsigned __activemask() { return __nvvm_activemask(); }

__HEDDLE_DEVICE int __all_sync(unsigned mask, int vote) { return __nvvm_vote_all_sync(mask, vote); }
__HEDDLE_DEVICE int __any_sync(unsigned mask, int vote) { return __nvvm_vote_any_sync(mask, vote); }
__HEDDLE_DEVICE int __uni_sync(unsigned mask, int vote) { return __nvvm_vote_uni_sync(mask, vote); }
__HEDDLE_DEVICE unsigned __ballot_sync(unsigned mask, int vote) { return __nvvm_vote_ballot_sync(mask, vote); }

/* The forms without _sync, here and below, act on the lanes that happen to run together. */
__HEDDLE_REPLACEABLE int __all(int vote) { return __all_sync(__activemask(), vote); }
__HEDDLE_REPLACEABLE int __any(int vote) { return __any_sync(__activemask(), vote); }
__HEDDLE_REPLACEABLE unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }

/* The types that lanes exchange, with their widths. */
#define __HEDDLE_LANE_TYPES(X, ...)        \
    X(int, 32, __VA_ARGS__)                \
    X(unsigned, 32, __VA_ARGS__)           \
    X(float, 32, __VA_ARGS__)              \
    X(long, 64, __VA_ARGS__)               \
    X(unsigned long, 64, __VA_ARGS__)      \
    X(long long, 64, __VA_ARGS__)          \
    X(unsigned long long, 64, __VA_ARGS__) \
    X(double, 64, __VA_ARGS__)

/* The four shuffles: the name, the type of the lane operand, PTX's mode, and the last lane that may be read. */
#define __HEDDLE_SHUFFLES(X, ...)                   \
    X(__shfl, int, idx, 31, __VA_ARGS__)            \
    X(__shfl_up, unsigned, up, 0, __VA_ARGS__)      \
    X(__shfl_down, unsigned, down, 31, __VA_ARGS__) \
    X(__shfl_xor, int, bfly, 31, __VA_ARGS__)

namespace __heddle
{
typedef int word32;
typedef long long word64;

#define __HEDDLE_SHUFFLE_WORDS(name, Lane, mode, limit, ...)                                \
    __HEDDLE_DEVICE word32 shuffle_##mode(unsigned mask, word32 value, int lane, int width) \
    {                                                                                       \
        return __nvvm_shfl_sync_##mode##_i32(mask, value, lane, (32 - width) << 8 | limit); \
    }                                                                                       \
    __HEDDLE_DEVICE word64 shuffle_##mode(unsigned mask, word64 value, int lane, int width) \
    {                                                                                       \
        typedef int Halves __attribute__((ext_vector_type(2)));                             \
        Halves halves = __builtin_bit_cast(Halves, value);                                  \
        halves.x = shuffle_##mode(mask, (word32)halves.x, lane, width);                     \
        halves.y = shuffle_##mode(mask, (word32)halves.y, lane, width);                     \
        return __builtin_bit_cast(word64, halves);                                          \
    }
__HEDDLE_SHUFFLES(__HEDDLE_SHUFFLE_WORDS, )
#undef __HEDDLE_SHUFFLE_WORDS
} // namespace __heddle

/* Defines the shuffles of a type that has the size of __heddle::word<bits>. */
#define __HEDDLE_SHUFFLE(name, Lane, mode, limit, Type, bits)                                                    \
    __HEDDLE_DEVICE Type name##_sync(unsigned mask, Type value, Lane lane, int width = 32)                       \
    {                                                                                                            \
        return __builtin_bit_cast(                                                                               \
            Type, __heddle::shuffle_##mode(mask, __builtin_bit_cast(__heddle::word##bits, value), lane, width)); \
    }                                                                                                            \
    __HEDDLE_REPLACEABLE Type name(Type value, Lane lane, int width = 32)                                        \
    {                                                                                                            \
        return name##_sync(__activemask(), value, lane, width);                                                  \
    }

#define __HEDDLE_EXCHANGES(Type, bits, ...)                                                                   \
    __HEDDLE_SHUFFLES(__HEDDLE_SHUFFLE, Type, bits)                                                           \
    __HEDDLE_DEVICE unsigned __match_any_sync(unsigned mask, Type value)                                      \
    {                                                                                                         \
        return __nvvm_match_any_sync_i##bits(mask, __builtin_bit_cast(__heddle::word##bits, value));          \
    }                                                                                                         \
    __HEDDLE_DEVICE unsigned __match_all_sync(unsigned mask, Type value, int *same)                           \
    {                                                                                                         \
        return __nvvm_match_all_sync_i##bits##p(mask, __builtin_bit_cast(__heddle::word##bits, value), same); \
    }
__HEDDLE_LANE_TYPES(__HEDDLE_EXCHANGES, )
#undef __HEDDLE_EXCHANGES
#undef __HEDDLE_LANE_TYPES

/* From sm_80. */
#define __HEDDLE_REDUCE(name, Type, operation)                             \
    __HEDDLE_DEVICE Type __reduce_##name##_sync(unsigned mask, Type value) \
    {                                                                      \
        return __nvvm_redux_sync_##operation(value, mask);                 \
    }
__HEDDLE_REDUCE(add, int, add)
__HEDDLE_REDUCE(min, int, min)
__HEDDLE_REDUCE(max, int, max)
__HEDDLE_REDUCE(add, unsigned, add)
__HEDDLE_REDUCE(min, unsigned, umin)
__HEDDLE_REDUCE(max, unsigned, umax)
__HEDDLE_REDUCE(and, unsigned, and)
__HEDDLE_REDUCE(or, unsigned, or)
__HEDDLE_REDUCE(xor, unsigned, xor)
#undef __HEDDLE_REDUCE

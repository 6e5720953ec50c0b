/* What every source file may assume. */
#pragma once
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HEDDLE_API __attribute__((visibility("default")))
#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))
#define UNREACHABLE() (assert(!"unreachable"), __builtin_unreachable())

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, Type, member) ((Type *)((char *)(pointer) - offsetof(Type, member)))
#ifndef MIN
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#endif

static inline uint64_t divide_up(uint64_t n, uint64_t unit) { return (n + unit - 1) / unit; }
static inline uint64_t round_up(uint64_t n, uint64_t unit) { return divide_up(n, unit) * unit; }
static inline bool is_power_of_two(uint64_t n) { return n && !(n & (n - 1)); }

/* The n lowest bits, for n up to 64. */
static inline uint64_t low_bits(unsigned n) { return n >= 64 ? UINT64_MAX : (UINT64_C(1) << n) - 1; }

/* `bit` is the number of each bit that is set in 32, from the lowest up. */
#define for_each_bit(bit, set)                                                                 \
    for (uint32_t rest_##bit = (set), bit; rest_##bit && (bit = __builtin_ctz(rest_##bit), 1); \
         rest_##bit &= rest_##bit - 1)

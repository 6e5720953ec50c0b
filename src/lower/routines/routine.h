/* What the routines share. They are compiled to bitcode and inlined into kernels, where they become vector code.
 * So they take and return scalars of 32 or 64 bits, use no vector types, call no library, choose with selects rather
 * than branches, and are defined for every input. An argument that names a mode is a constant, and folds away. */
#pragma once
#include <stdint.h>

#define HELPER static inline __attribute__((always_inline))
/* For what must stay a function: a WarpRoutine, or a lane function. */
#define OUT_OF_LINE __attribute__((noinline))

HELPER uint32_t float_bits(float x) { return __builtin_bit_cast(uint32_t, x); }
HELPER float float_from(uint32_t bits) { return __builtin_bit_cast(float, bits); }
HELPER uint64_t double_bits(double x) { return __builtin_bit_cast(uint64_t, x); }
HELPER double double_from(uint64_t bits) { return __builtin_bit_cast(double, bits); }

/* The part of the C library that device code has. These headers are the ones that programs expect to get unasked. */
#pragma once
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "intrinsic.h"

extern "C" {
/* The device supplies these. clang turns a call of printf into one of vprintf. */
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(size_t) __attribute__((nothrow, malloc));
__device__ void *__cuda_syscall_aligned_malloc(size_t, size_t) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t) __attribute__((noreturn));
}

/* What the host's assert macro calls. */
static __HEDDLE_DEVICE __attribute__((noreturn)) void __assert_fail(const char *condition, const char *file,
                                                                    unsigned line, const char *function)
{
    __assertfail(condition, file, line, function, sizeof(char));
}

__HEDDLE_DEVICE void *__nv_aligned_device_malloc(size_t size, size_t alignment)
{
    return __cuda_syscall_aligned_malloc(size, alignment);
}
static __HEDDLE_DEVICE void *memcpy(void *to, const void *from, size_t size)
{
    return __builtin_memcpy(to, from, size);
}
static __HEDDLE_DEVICE void *memset(void *to, int byte, size_t size) { return __builtin_memset(to, byte, size); }
static __HEDDLE_DEVICE clock_t clock() { return __nvvm_read_ptx_sreg_clock64(); }

/* <cstdlib> has imported the host's two already. */
namespace std
{
using ::free;
using ::malloc;
} // namespace std

/* clang's wrapper of this header defines the device's new and delete on malloc and free. */
#include <new>
#include <utility>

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
#include "system_calls.h"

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

/* clang's wrapper of this header defines the device's new and delete on malloc and free. */
#include <new>
#include <utility>

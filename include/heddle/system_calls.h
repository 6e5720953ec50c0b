/* The functions that the device itself supplies. */
#pragma once
#include "qualifiers.h"

extern "C" {
/* clang turns a call of printf into one of vprintf. */
__device__ int printf(const char *, ...);
__device__ int vprintf(const char *, const char *);
__device__ void *malloc(__SIZE_TYPE__) __attribute__((nothrow, malloc));
__device__ void *__cuda_syscall_aligned_malloc(__SIZE_TYPE__, __SIZE_TYPE__) __attribute__((nothrow, malloc));
__device__ void free(void *) __attribute__((nothrow));
__device__ void __assertfail(const char *, const char *, unsigned, const char *, __SIZE_TYPE__)
    __attribute__((noreturn));
}

/* How NCCL's calls fail. */
#pragma once
#include "base/diag.h"

#include <cuda.h>
#include <nccl.h>

enum { CAUSE_SIZE = 400 };

/* Returns from the calling function if the call fails. */
#define TRY(call)                    \
    do {                             \
        ncclResult_t tried = (call); \
        if (tried != ncclSuccess)    \
            return tried;            \
    } while (0)

/* Returns `result`, and keeps the cause for ncclGetLastError. NCCL_DEBUG or HEDDLE_LOG=api shows it. */
ncclResult_t refuse(ncclResult_t result, const char *format, ...) PRINTF_LIKE(2, 3);

/* The same for what goes wrong between ranks, which is always shown. */
ncclResult_t complain(ncclResult_t result, const char *cause);

ncclResult_t from_cuda(CUresult result);

static inline ncclResult_t require(bool condition, const char *otherwise)
{
    if (!condition)
        refuse(ncclInvalidArgument, "%s", otherwise);
    return condition ? ncclSuccess : ncclInvalidArgument;
}

static inline ncclResult_t require_memory(const void *obtained)
{
    if (!obtained)
        refuse(ncclSystemError, "out of memory");
    return obtained ? ncclSuccess : ncclSystemError;
}

/* Stores a call's result through the caller's pointer, and is an error if that is null. */
#define ANSWER(pointer, value) ((pointer) ? (*(pointer) = (value), ncclSuccess) : require(false, "a pointer is null"))

#include "libs/nccl/errors.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char last_cause[CAUSE_SIZE];

static void keep(const char *cause, bool shows)
{
    pthread_mutex_lock(&lock);
    snprintf(last_cause, sizeof last_cause, "%s", cause);
    pthread_mutex_unlock(&lock);
    if (shows)
        diag_say("NCCL: %s", cause);
}

ncclResult_t refuse(ncclResult_t result, const char *format, ...)
{
    char cause[CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *level = getenv("NCCL_DEBUG");
    keep(cause, diag_logging("api") || (level && *level && strcasecmp(level, "VERSION") != 0));
    return result;
}

ncclResult_t complain(ncclResult_t result, const char *cause)
{
    keep(cause, true);
    return result;
}

ncclResult_t from_cuda(CUresult result)
{
    const char *name = "an unknown error";
    if (result == CUDA_SUCCESS)
        return ncclSuccess;
    cuGetErrorName(result, &name);
    return refuse(ncclUnhandledCudaError, "CUDA gave %s", name);
}

const char *ncclGetLastError(ncclComm_t comm)
{
    (void)comm;
    return last_cause;
}

const char *ncclGetErrorString(ncclResult_t result)
{
    static const char *const strings[ncclNumResults] = {
        [ncclSuccess] = "no error",
        [ncclUnhandledCudaError] = "unhandled cuda error (NCCL_DEBUG=WARN shows which)",
        [ncclSystemError] = "unhandled system error (NCCL_DEBUG=WARN shows which)",
        [ncclInternalError] = "internal error",
        [ncclInvalidArgument] = "invalid argument (NCCL_DEBUG=WARN shows which)",
        [ncclInvalidUsage] = "invalid usage (NCCL_DEBUG=WARN shows why)",
        [ncclRemoteError] = "remote rank failed or left",
        [ncclInProgress] = "operation in progress",
    };
    return (unsigned)result < ncclNumResults ? strings[result] : "unknown result code";
}

/* NCCL_DEBUG is read each time, so there is nothing to reset. */
void ncclResetDebugInit(void) {}

ncclResult_t ncclGetVersion(int *version) { return ANSWER(version, NCCL_VERSION_CODE); }

#include "libs/cusparse/status.h"

#include "base/diag.h"

#define STATUS(suffix, text) [CUSPARSE_STATUS_##suffix] = {"CUSPARSE_STATUS_" #suffix, text}
static const struct {
    const char *symbol, *text;
} statuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "initialization error"),
    STATUS(ALLOC_FAILED, "out of memory"),
    STATUS(INVALID_VALUE, "invalid value"),
    STATUS(ARCH_MISMATCH, "architecture mismatch"),
    STATUS(MAPPING_ERROR, "texture memory mapping error"),
    STATUS(EXECUTION_FAILED, "kernel launch failure"),
    STATUS(INTERNAL_ERROR, "internal error"),
    STATUS(MATRIX_TYPE_NOT_SUPPORTED, "matrix type not supported"),
    STATUS(ZERO_PIVOT, "zero pivot"),
    STATUS(NOT_SUPPORTED, "operation not supported"),
    STATUS(INSUFFICIENT_RESOURCES, "insufficient resources"),
};
static const char UNKNOWN_STATUS[] = "unrecognized error code";

const char *sparse_status_name(Status status)
{
    return (unsigned)status < COUNT_OF(statuses) ? statuses[status].symbol : UNKNOWN_STATUS;
}

const char *sparse_status_text(Status status)
{
    return (unsigned)status < COUNT_OF(statuses) ? statuses[status].text : UNKNOWN_STATUS;
}

Status sparse_status_of(CUresult result)
{
    switch (result) {
    case CUDA_SUCCESS: return CUSPARSE_STATUS_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUSPARSE_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_NOT_SUPPORTED: return CUSPARSE_STATUS_NOT_SUPPORTED;
    default: return CUSPARSE_STATUS_EXECUTION_FAILED;
    }
}

Status invalid(const char *name, const char *condition)
{
    diag_log("api", "%s: invalid value: it needs %s", name, condition);
    return CUSPARSE_STATUS_INVALID_VALUE;
}

Status unsupported(const char *name, const char *what)
{
    diag_say("%s does not support %s", name, what);
    return CUSPARSE_STATUS_NOT_SUPPORTED;
}

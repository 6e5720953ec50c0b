/* What cuSPARSE and cuSPARSELt have in common: statuses, and refusing a call. */
#pragma once
#include <cuda.h>
#include <cusparse.h>
#include <stdbool.h>

typedef cusparseStatus_t Status;

const char *sparse_status_name(Status status);
const char *sparse_status_text(Status status);
Status sparse_status_of(CUresult result);

/* Each returns a status from a function where `name` is the entry point, and says why under HEDDLE_LOG=api. */
#define REQUIRE(condition) RETURN_UNLESS(condition, invalid(name, #condition))
#define SUPPORT(condition, what) RETURN_UNLESS(condition, unsupported(name, what))
#define REQUIRE_HANDLE(handle) RETURN_UNLESS(handle, CUSPARSE_STATUS_NOT_INITIALIZED) /* Outside the generic API. */
#define RETURN_UNLESS(condition, status) \
    do {                                 \
        if (!(condition))                \
            return status;               \
    } while (0)
#define TRY(call)                                               \
    do {                                                        \
        Status tried = (call);                                  \
        RETURN_UNLESS(tried == CUSPARSE_STATUS_SUCCESS, tried); \
    } while (0)

Status invalid(const char *name, const char *condition);
Status unsupported(const char *name, const char *what);

static inline bool is_operation(cusparseOperation_t op)
{
    return (unsigned)op <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
}
static inline bool is_order(cusparseOrder_t order)
{
    return order == CUSPARSE_ORDER_COL || order == CUSPARSE_ORDER_ROW;
}

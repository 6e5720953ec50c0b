/* What the functions of cuSOLVER's small objects share. */
#pragma once
#include "libs/cusolver/problem.h"

/* Sets the pointer at `result` to a new copy of `initial`. */
cusolverStatus_t object_create(void *result, const void *initial, size_t size);
cusolverStatus_t object_destroy(void *object, cusolverStatus_t if_null);

/* The status of a setter or getter, which makes its assignment only on success. */
#define STORE(object, if_null, valid, assignment) \
    (!(object) ? (if_null) : !(valid) ? CUSOLVER_STATUS_INVALID_VALUE : ((assignment), CUSOLVER_STATUS_SUCCESS))

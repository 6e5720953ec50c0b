/* cublasLtMatrixTransform: c = alpha op(a) + beta op(b), between any layouts and types. */
#pragma once
#include "libs/cublaslt/layout.h"

typedef struct {
    TransformDesc desc;
    Scalar alpha, beta;
    Operand a, b, c; /* A term without data is left out. */
} Transform;

CUresult gpu_transform(const Transform *transform, CUstream stream);

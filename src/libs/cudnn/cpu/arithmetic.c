/* Copies, operators and reductions. */
#include "libs/cudnn/cpu/strips.h"
#include "libs/cudnn/jobs.h"

#include <math.h>

void cpu_copy(const void *arguments)
{
    const CopyJob *job = arguments;
    tensor_copy(job->result, job->x.data ? job->x : CONSTANT(job->value));
}

FORMULA(add, (s, a, t, b), (s * a) + (t * b))
FORMULA(multiply, (s, a, t, b), (s * a) * (t * b))
FORMULA(minimum, (s, a, t, b), least((s * a), (t * b)))
FORMULA(minimum_or_nan, (s, a, t, b), least_or_nan((s * a), (t * b)))
FORMULA(maximum, (s, a, t, b), greatest((s * a), (t * b)))
FORMULA(maximum_or_nan, (s, a, t, b), greatest_or_nan((s * a), (t * b)))
FORMULA(root, (s, a), sqrt((s * a)))
FORMULA(complement, (s, a), 1 - s * a)

/* By whether NaNs propagate. */
static Formula *const operators[][2] = {
    [CUDNN_OP_TENSOR_ADD] = {add, add},
    [CUDNN_OP_TENSOR_MUL] = {multiply, multiply},
    [CUDNN_OP_TENSOR_MIN] = {minimum, minimum_or_nan},
    [CUDNN_OP_TENSOR_MAX] = {maximum, maximum_or_nan},
    [CUDNN_OP_TENSOR_SQRT] = {root, root},
    [CUDNN_OP_TENSOR_NOT] = {complement, complement},
};

void cpu_operate(const void *arguments)
{
    const OperatorJob *job = arguments;
    MAP(job->result, operators[job->op.kind][job->op.nan], CONSTANT(job->a_scale), job->a, CONSTANT(job->b_scale),
        job->b.data ? job->b : CONSTANT(0));
}

FORMULA(magnitude, (x), fabs(x))
FORMULA(square, (x), (x * x))
FORMULA(unless_zero, (x), x == 0 ? 1 : x)

static const struct {
    Formula *term;
    Reduction reduction[2]; /* By whether NaNs propagate. */
} reducers[] = {
    [CUDNN_REDUCE_TENSOR_ADD] = {ITSELF, {SUM, SUM}},
    [CUDNN_REDUCE_TENSOR_MUL] = {ITSELF, {PRODUCT, PRODUCT}},
    [CUDNN_REDUCE_TENSOR_MIN] = {ITSELF, {LEAST, LEAST_OR_NAN}},
    [CUDNN_REDUCE_TENSOR_MAX] = {ITSELF, {GREATEST, GREATEST_OR_NAN}},
    [CUDNN_REDUCE_TENSOR_AMAX] = {magnitude, {GREATEST, GREATEST_OR_NAN}},
    [CUDNN_REDUCE_TENSOR_AVG] = {ITSELF, {SUM, SUM}},
    [CUDNN_REDUCE_TENSOR_NORM1] = {magnitude, {SUM, SUM}},
    [CUDNN_REDUCE_TENSOR_NORM2] = {square, {SUM, SUM}},
    [CUDNN_REDUCE_TENSOR_MUL_NO_ZEROS] = {unless_zero, {PRODUCT, PRODUCT}},
};

INLINED double place_if_same(double x, double best, double place)
{
    return x == best || (x != x && best != best) ? place : INFINITY;
}
FORMULA(place_of_value, (x, best, place), place_if_same(x, best, place))
FORMULA(place_of_magnitude, (x, best, place), place_if_same(fabs(x), best, place))

static void find_first(const ReduceJob *job, Tensor best, Scratch *scratch)
{
    Tensor places = job->x;
    for (int axis = 0; axis < places.rank; axis++)
        places.size[axis] /= best.size[axis];
    places = tensor_packed(scratch_tensor(scratch, places, CUDA_R_64F), false);
    for (size_t i = 0, count = tensor_count(places); places.data && i < count; i++)
        ((double *)places.data)[i] = (double)i;
    Formula *place = job->reducer.kind == CUDNN_REDUCE_TENSOR_AMAX ? place_of_magnitude : place_of_value;
    FOLD(into(job->indices), LEAST, place, job->x, best, places);
}

void cpu_reduce(const void *arguments)
{
    const ReduceJob *job = arguments;
    cudnnReduceTensorOp_t kind = job->reducer.kind;
    Scratch scratch = {0};
    Output result = job->result;
    Tensor totals = scratch_tensor(&scratch, result.tensor, CUDA_R_64F);
    FOLD(into(totals), reducers[kind].reduction[job->reducer.nan], reducers[kind].term, job->x);
    if (job->indices.data)
        find_first(job, totals, &scratch);
    if (kind == CUDNN_REDUCE_TENSOR_AVG)
        result.alpha *= (double)tensor_count(totals) / (double)tensor_count(job->x);
    if (kind == CUDNN_REDUCE_TENSOR_NORM2)
        MAP(result, root, CONSTANT(1), totals);
    else
        tensor_copy(result, totals);
    scratch_release(&scratch);
}

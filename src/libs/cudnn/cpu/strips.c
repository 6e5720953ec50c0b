#include "libs/cudnn/cpu/strips.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    TARGET = MAX_INPUTS, /* The operand that is written. */
    SHORT_AXIS = 16,     /* A strip of fewer elements costs more to set up than to gather. */
    ELEMENT_COST = 8,    /* In the multiply-adds of call_parts. */
};

typedef void Combine(double *restrict a, const double *restrict b, size_t length);

typedef struct {
    int64_t size, step[MAX_INPUTS + 1]; /* Steps are in bytes. */
} Axis;

typedef struct {
    Axis axes[MAX_RANK]; /* Strips lie along the first. */
    int rank, shared_axis;
    size_t inputs, parts;
    char *data[MAX_INPUTS + 1];
    cudaDataType type[MAX_INPUTS + 1];
    Formula *formula;
    double alpha, beta;
    Combine *combine;  /* For a fold, whose target is packed doubles. */
    size_t part_bytes; /* From one part's target to the next, if they cannot share one. */
} Walk;

/* ---- Moving strips ---- */

#define MOVE_ELEMENTS(size)             \
    for (size_t i = 0; i < length; i++) \
    memcpy(to + (int64_t)i * to_step, from + (int64_t)i * from_step, size)

static void move(char *to, int64_t to_step, const char *from, int64_t from_step, size_t size, size_t length)
{
    switch (size) {
    case 1: MOVE_ELEMENTS(1); break;
    case 2: MOVE_ELEMENTS(2); break;
    case 4: MOVE_ELEMENTS(4); break;
    default: MOVE_ELEMENTS(8); break;
    }
}

VECTORIZED(fill, (double *values, double value, size_t length), (values, value, length))
{
    for (size_t i = 0; i < length; i++)
        values[i] = value;
}

static void load(double *values, const char *from, cudaDataType type, int64_t step, size_t length)
{
    int64_t size = (int64_t)element_size(type);
    Strip gathered;
    if (step != size && step != 0) {
        move((char *)gathered, size, from, step, size, length);
        from = (char *)gathered;
    }
    elements_convert(values, CUDA_R_64F, from, type, step ? length : 1);
    if (!step)
        fill(values, values[0], length);
}

static void store(char *to, cudaDataType type, int64_t step, const double *values, size_t length)
{
    int64_t size = (int64_t)element_size(type);
    Strip narrowed;
    elements_convert(step == size ? to : (char *)narrowed, type, values, CUDA_R_64F, length);
    if (step != size)
        move(to, step, (char *)narrowed, size, size, length);
}

VECTORIZED(blend, (double *restrict values, double alpha, const double *restrict old, double beta, size_t length),
           (values, alpha, old, beta, length))
{
    for (size_t i = 0; i < length; i++)
        values[i] = beta == 0 ? alpha * values[i] : alpha * values[i] + beta * old[i];
}

static void write_strip(const Walk *walk, char *to, double *values, size_t length)
{
    int64_t step = walk->axes[0].step[TARGET];
    Strip old;
    if (walk->beta != 0)
        load(old, to, walk->type[TARGET], step, length);
    if (walk->alpha != 1 || walk->beta != 0)
        blend(values, walk->alpha, old, walk->beta, length);
    store(to, walk->type[TARGET], step, values, length);
}

static void fold_strip(const Walk *walk, char *to, double *values, size_t length)
{
    int64_t step = walk->axes[0].step[TARGET];
    for (; !step && length > 1; length -= length / 2)
        walk->combine(values, values + length - length / 2, length / 2);
    if (!step || step == sizeof(double)) {
        walk->combine((double *)to, values, length);
        return;
    }
    Strip totals;
    load(totals, to, CUDA_R_64F, step, length);
    walk->combine(totals, values, length);
    store(to, CUDA_R_64F, step, totals, length);
}

/* ---- Walking ---- */

typedef struct {
    _Alignas(64) Strip inputs[MAX_INPUTS], results;
    const char *repeated[MAX_INPUTS]; /* The element that fills an input's strip, if one does. */
} Strips;

static void walk_line(const Walk *walk, Strips *strips, char *const *at, int64_t length)
{
    const int64_t *step = walk->axes[0].step;
    double *results = walk->formula ? strips->results : strips->inputs[0];
    for (int64_t first = 0; first < length; first += STRIP_LENGTH) {
        size_t count = MIN(length - first, STRIP_LENGTH);
        for (size_t i = 0; i < walk->inputs; i++) {
            if (strips->repeated[i] != at[i])
                load(strips->inputs[i], at[i] + first * step[i], walk->type[i], step[i], count);
            strips->repeated[i] = walk->formula && !step[i] ? at[i] : NULL; /* A line's first strip is its longest. */
        }
        if (walk->formula)
            walk->formula(results, strips->inputs, count);
        (walk->combine ? fold_strip : write_strip)(walk, at[TARGET] + first * step[TARGET], results, count);
    }
}

static void advance(char **at, const Walk *walk, int axis, int64_t count)
{
    for (size_t i = 0; i < walk->inputs; i++)
        at[i] += count * walk->axes[axis].step[i];
    at[TARGET] += count * walk->axes[axis].step[TARGET];
}

static void walk_part(const void *context, size_t part)
{
    const Walk *walk = context;
    int64_t size[MAX_RANK] = {0}, index[MAX_RANK] = {0};
    for (int axis = 0; axis < walk->rank; axis++)
        size[axis] = walk->axes[axis].size;
    int64_t *shared = &size[walk->shared_axis];
    int64_t first = (int64_t)part_start(*shared, part, walk->parts, 1);
    *shared = (int64_t)part_start(*shared, part + 1, walk->parts, 1) - first;

    char *at[MAX_INPUTS + 1];
    memcpy(at, walk->data, sizeof at);
    advance(at, walk, walk->shared_axis, first);
    at[TARGET] += part * walk->part_bytes;

    Strips strips;
    memset(strips.repeated, 0, sizeof strips.repeated);
    for (;;) {
        walk_line(walk, &strips, at, size[0]);
        int axis = 1;
        for (; axis < walk->rank && ++index[axis] == size[axis]; axis++) {
            advance(at, walk, axis, 1 - size[axis]);
            index[axis] = 0;
        }
        if (axis == walk->rank)
            return;
        advance(at, walk, axis, 1);
    }
}

/* ---- Planning a walk ---- */

static int64_t step_along(const Tensor *tensor, int axis)
{
    bool moves = axis < tensor->rank && tensor->size[axis] > 1;
    return moves ? tensor->stride[axis] * (int64_t)element_size(tensor->type) : 0;
}

/* Takes the axes in the order in which they lie in the memory of the operand `leader`, which has the whole shape. */
static void gather_axes(Walk *walk, const Tensor *target, const Tensor *inputs, int leader)
{
    const Tensor *whole = leader == TARGET ? target : &inputs[leader];
    for (int a = 0; a < whole->rank; a++) {
        if (whole->size[a] == 1)
            continue;
        Axis axis = {.size = whole->size[a], .step[TARGET] = step_along(target, a)};
        for (size_t i = 0; i < walk->inputs; i++)
            axis.step[i] = step_along(&inputs[i], a);
        int place = walk->rank++;
        for (; place > 0 && llabs(walk->axes[place - 1].step[leader]) > llabs(axis.step[leader]); place--)
            walk->axes[place] = walk->axes[place - 1];
        walk->axes[place] = axis;
    }
    if (!walk->rank)
        walk->axes[walk->rank++].size = 1;
}

static bool continues(const Axis *inner, const Axis *outer)
{
    for (int i = 0; i <= TARGET; i++)
        if (outer->step[i] != inner->step[i] * inner->size)
            return false;
    return true;
}

/* Joins the axes that are one in every operand, and brings a long one to the front. */
static void lengthen_strips(Walk *walk)
{
    int last = 0, best = 0;
    for (int a = 1; a < walk->rank; a++)
        if (continues(&walk->axes[last], &walk->axes[a]))
            walk->axes[last].size *= walk->axes[a].size;
        else
            walk->axes[++last] = walk->axes[a];
    walk->rank = last + 1;

    for (int a = 1; a < walk->rank && walk->axes[best].size < SHORT_AXIS; a++)
        if (walk->axes[a].size > walk->axes[best].size)
            best = a;
    Axis front = walk->axes[best];
    memmove(&walk->axes[1], &walk->axes[0], best * sizeof front);
    walk->axes[0] = front;
}

/* Shares out the outermost axis that divides evenly enough, or else the longest. */
static void share_out(Walk *walk, size_t elements)
{
    int64_t parts = (int64_t)call_parts((double)elements * ELEMENT_COST);
    int best = walk->rank - 1;
    for (int a = best - 1; a >= 0 && walk->axes[best].size % parts && walk->axes[best].size < 8 * parts; a--)
        if (walk->axes[a].size > walk->axes[best].size)
            best = a;
    walk->shared_axis = best;
    walk->parts = MIN(parts, walk->axes[best].size);
}

static bool plan(Walk *walk, const Tensor *target, const Tensor *inputs, int leader)
{
    assert(walk->inputs <= MAX_INPUTS);
    for (size_t i = 0; i < walk->inputs; i++) {
        if (!inputs[i].data)
            return false;
        walk->data[i] = inputs[i].data;
        walk->type[i] = inputs[i].type;
    }
    walk->data[TARGET] = target->data;
    walk->type[TARGET] = target->type;
    gather_axes(walk, target, inputs, leader);
    lengthen_strips(walk);
    share_out(walk, tensor_count(leader == TARGET ? *target : inputs[leader]));
    return true;
}

void strips_map(Output output, Formula *formula, const Tensor *inputs, size_t count)
{
    Walk walk = {.inputs = count, .formula = formula, .alpha = output.alpha, .beta = output.beta};
    if (output.tensor.data && plan(&walk, &output.tensor, inputs, TARGET))
        call_in_parallel(walk.parts, walk_part, &walk);
}

/* ---- Folding ---- */

/* The name, the value of no elements, and how to combine x and y. */
#define REDUCTIONS(X)                             \
    X(SUM, 0, x + y)                              \
    X(PRODUCT, 1, (x * y))                        \
    X(LEAST, INFINITY, least(x, y))               \
    X(LEAST_OR_NAN, INFINITY, least_or_nan(x, y)) \
    X(GREATEST, -INFINITY, greatest(x, y))        \
    X(GREATEST_OR_NAN, -INFINITY, greatest_or_nan(x, y))

#define X(name, neutral, expression)                                                                          \
    VECTORIZED(combine_##name, (double *restrict a, const double *restrict b, size_t length), (a, b, length)) \
    {                                                                                                         \
        for (size_t i = 0; i < length; i++) {                                                                 \
            double x = a[i], y = b[i];                                                                        \
            a[i] = expression;                                                                                \
        }                                                                                                     \
    }
REDUCTIONS(X)
#undef X

static const struct {
    Combine *combine;
    double neutral;
} reductions[] = {
#define X(name, neutral, expression) [name] = {combine_##name, neutral},
    REDUCTIONS(X)
#undef X
};

void strips_fold(Output output, Reduction reduction, Formula *formula, const Tensor *inputs, size_t count)
{
    Walk walk = {.inputs = count, .formula = formula, .combine = reductions[reduction].combine};
    Tensor totals = tensor_packed(output.tensor, tensor_has_channels_last(inputs[0]));
    totals.type = CUDA_R_64F;
    if (!output.tensor.data || !plan(&walk, &totals, inputs, 0))
        return;

    /* Parts that would meet in a total each get their own, and those are combined in a fixed order. */
    size_t length = tensor_count(totals), copies = walk.axes[walk.shared_axis].step[TARGET] ? 1 : walk.parts;
    walk.part_bytes = copies > 1 ? round_up(length * sizeof(double), 64) : 0;
    size_t bytes = (copies - 1) * walk.part_bytes + length * sizeof(double);
    Scratch scratch = {0};
    totals.data = walk.data[TARGET] = scratch_bytes(&scratch, bytes);
    if (!totals.data)
        return;
    fill((double *)totals.data, reductions[reduction].neutral, bytes / sizeof(double));
    call_in_parallel(walk.parts, walk_part, &walk);
    for (size_t copy = 1; copy < copies; copy++)
        walk.combine((double *)totals.data, (double *)(totals.data + copy * walk.part_bytes), length);
    tensor_copy(output, totals);
    scratch_release(&scratch);
}

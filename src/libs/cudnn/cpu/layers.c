/* Activation, softmax and dropout. */
#include "libs/cudnn/cpu/strips.h"
#include "libs/cudnn/jobs.h"

#include <math.h>
#include <string.h>

/* ---- Exponentials that vectorise ---- */

#define EXPONENT_LIMIT 708.0 /* Within it, e^x is a normal number. */

/* Finds e^x as scale * (1 + result), where scale is a power of two. */
INLINED double split_exponential(double x, double *scale)
{
    const double ln2_high = 0x1.62e42fee00000p-1, ln2_low = 0x1.a39ef35793c76p-33;
    const double rounder = 0x1.8p52 + 1023; /* Leaves a biased exponent in the low bits. */
    x = x < -EXPONENT_LIMIT ? -EXPONENT_LIMIT : x > EXPONENT_LIMIT ? EXPONENT_LIMIT : x;
    double rounded = x * M_LOG2E + rounder, power = rounded - rounder;
    double r = x - power * ln2_high - power * ln2_low;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits <<= 52;
    memcpy(scale, &bits, sizeof bits);

    double tail = 1. / 40320 + r * (1. / 362880 + r * (1. / 3628800 + r * (1. / 39916800 + r * (1. / 479001600))));
    double series = 1. / 6 + r * (1. / 24 + r * (1. / 120 + r * (1. / 720 + r * (1. / 5040 + r * tail))));
    return r + r * r * (0.5 + r * series);
}

INLINED double exponential(double x)
{
    double scale, rest = split_exponential(x, &scale);
    return x < -EXPONENT_LIMIT ? 0 : x > EXPONENT_LIMIT ? INFINITY : scale * rest + scale;
}

INLINED double exponential_less_one(double x)
{
    double scale, rest = split_exponential(x, &scale);
    return scale * rest + (scale - 1);
}

INLINED double logistic(double x) { return 1 / (1 + exponential(-x)); }

INLINED double hyperbolic_tangent(double x)
{
    double e = exponential_less_one(2 * x);
    return e / (e + 2);
}

/* ---- Activation. k is the mode's coefficient. ---- */

FORMULA(sigmoid, (x), logistic(x))
FORMULA(relu, (x), x > 0 ? x : 0)
FORMULA(relu_or_nan, (x), x <= 0 ? 0 : x)
FORMULA(tangent, (x), hyperbolic_tangent(x))
FORMULA(clipped, (x, k), x > 0 ? MIN(x, k) : 0)
FORMULA(clipped_or_nan, (x, k), x <= 0 ? 0 : x > k ? k : x)
FORMULA(elu, (x, k), x > 0 ? x : k * exponential_less_one(x))
FORMULA(swish, (x, k), logistic((k * x)) * x)

/* All but the last hold too if the forward pass ran in place, so that x is y. */
FORMULA(sigmoid_gradient, (dy, x, y), (1 - y) * y * dy)
FORMULA(relu_gradient, (dy, x), x > 0 ? dy : 0)
FORMULA(tangent_gradient, (dy, x, y), (1 - y * y) * dy)
FORMULA(clipped_gradient, (dy, x, y, k), x > 0 && x < k ? dy : 0)
FORMULA(elu_gradient, (dy, x, y, k), x > 0 ? dy : (y + k) * dy)
FORMULA(swish_gradient, (dy, x, y, k), (1 + k * x * (1 - logistic(k * x))) * logistic(k * x) * dy)

static const struct {
    Formula *forward[2], *backward; /* By whether NaNs propagate. */
} activations[] = {
    [CUDNN_ACTIVATION_SIGMOID] = {{sigmoid, sigmoid}, sigmoid_gradient},
    [CUDNN_ACTIVATION_RELU] = {{relu, relu_or_nan}, relu_gradient},
    [CUDNN_ACTIVATION_TANH] = {{tangent, tangent}, tangent_gradient},
    [CUDNN_ACTIVATION_CLIPPED_RELU] = {{clipped, clipped_or_nan}, clipped_gradient},
    [CUDNN_ACTIVATION_ELU] = {{elu, elu}, elu_gradient},
    [CUDNN_ACTIVATION_SWISH] = {{swish, swish}, swish_gradient},
};

void cpu_activate(const void *arguments)
{
    const ActivationJob *job = arguments;
    const Pass *pass = &job->pass;
    cudnnActivationMode_t mode = job->activation.mode;
    Tensor k = CONSTANT(mode == CUDNN_ACTIVATION_SWISH ? job->activation.swish_beta : job->activation.coefficient);
    if (pass->dy.data)
        MAP(pass->result, activations[mode].backward, pass->dy, pass->x, pass->y, k);
    else
        MAP(pass->result, activations[mode].forward[job->activation.nan], pass->x, k);
}

/* ---- Softmax ---- */

FORMULA(weight, (x, top), exponential(x - top))
FORMULA(probability, (x, top, total), exponential(x - top) / total)
FORMULA(logarithm, (total), log(total))
FORMULA(log_probability, (x, top, log_total), x - top - log_total)
FORMULA(product, (a, b), (a * b))
FORMULA(probability_gradient, (dy, y, pull), (dy - pull) * y)
FORMULA(log_probability_gradient, (dy, y, pull), dy - exponential(y) * pull)

void cpu_softmax(const void *arguments)
{
    const SoftmaxJob *job = arguments;
    const Pass *pass = &job->pass;
    Tensor shape = pass->result.tensor;
    for (int axis = AXIS_CHANNEL; axis < (job->per_image ? shape.rank : AXIS_SPACE); axis++)
        shape.size[axis] = 1;

    Scratch scratch = {0};
    Tensor total = scratch_tensor(&scratch, shape, CUDA_R_64F);
    if (pass->dy.data) {
        FOLD(into(total), SUM, job->logarithm ? ITSELF : product, pass->dy, pass->y);
        MAP(pass->result, job->logarithm ? log_probability_gradient : probability_gradient, pass->dy, pass->y, total);
    } else {
        Tensor top = scratch_tensor(&scratch, shape, CUDA_R_64F);
        FOLD(into(top), GREATEST, ITSELF, pass->x);
        FOLD(into(total), SUM, weight, pass->x, top);
        if (job->logarithm)
            MAP(into(total), logarithm, total);
        MAP(pass->result, job->logarithm ? log_probability : probability, pass->x, top, total);
    }
    scratch_release(&scratch);
}

/* ---- Dropout ---- */

enum { DRAWS_PER_ITEM = 1 << 16 };

/* SplitMix64 (Steele, Lea and Flood, 2014), which can start anywhere in its stream. */
INLINED uint64_t random_bits(uint64_t seed, uint64_t index)
{
    uint64_t z = seed + (index + 1) * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

VECTORIZED(draw_mask, (const void *context, size_t item), (context, item))
{
    const DropoutJob *job = context;
    DropoutState state = *job->state;
    uint64_t threshold = (uint64_t)(job->probability * 0x1p32);
    char *restrict mask = job->mask.data;
    size_t end = MIN((item + 1) * DRAWS_PER_ITEM, tensor_count(job->mask));
    for (size_t i = item * DRAWS_PER_ITEM; i < end; i++)
        mask[i] = (char)(random_bits(state.seed, state.drawn + i) >> 32 >= threshold);
}

FORMULA(kept, (x, mask, scale), mask != 0 ? x * scale : 0)

void cpu_drop_out(const void *arguments)
{
    const DropoutJob *job = arguments;
    if (job->state) {
        call_in_parallel(divide_up(tensor_count(job->mask), DRAWS_PER_ITEM), draw_mask, job);
        job->state->drawn += tensor_count(job->mask);
    }
    Tensor mask = job->probability > 0 ? job->mask : CONSTANT(1);
    MAP(into(job->result), kept, job->x, mask, CONSTANT(1 / (1 - job->probability)));
}

void cpu_seed_dropout(const void *arguments)
{
    const SeedJob *job = arguments;
    *job->state = (DropoutState){.seed = random_bits(job->seed, 0)};
}

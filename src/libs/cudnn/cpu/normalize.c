/* Batch normalisation (Ioffe and Szegedy, 2015) and local response normalisation (Krizhevsky et al., 2012). */
#include "libs/cudnn/cpu/strips.h"
#include "libs/cudnn/jobs.h"

#include <math.h>

/* ---- Batch normalisation ---- */

typedef struct {
    Tensor mean, variance, inverse_deviation;
    double members; /* Of each statistic. */
} Statistics;

FORMULA(centred_square, (x, mean), (x - mean) * (x - mean))
FORMULA(inverse_root, (variance, epsilon), 1 / sqrt(variance + epsilon))

static Tensor invert_deviation(Tensor variance, double epsilon, Scratch *scratch)
{
    Tensor inverse = scratch_tensor(scratch, variance, CUDA_R_64F);
    MAP(into(inverse), inverse_root, variance, CONSTANT(epsilon));
    return inverse;
}

static double count_members(Tensor x, Tensor scale) { return (double)tensor_count(x) / (double)tensor_count(scale); }

static Statistics measure(Tensor x, Tensor scale, double epsilon, Scratch *scratch)
{
    Statistics s = {.mean = scratch_tensor(scratch, scale, CUDA_R_64F),
                    .variance = scratch_tensor(scratch, scale, CUDA_R_64F),
                    .members = count_members(x, scale)};
    FOLD(((Output){s.mean, 1 / s.members, 0}), SUM, ITSELF, x);
    FOLD(((Output){s.variance, 1 / s.members, 0}), SUM, centred_square, x, s.mean);
    s.inverse_deviation = invert_deviation(s.variance, epsilon, scratch);
    return s;
}

static void record(const NormJob *job, const Statistics *s)
{
    double unbiased = s->members / MAX(s->members - 1, 1);
    tensor_copy((Output){job->mean, job->momentum, 1 - job->momentum}, s->mean);
    tensor_copy((Output){job->variance, job->momentum * unbiased, 1 - job->momentum}, s->variance);
    tensor_copy(into(job->saved_mean), s->mean);
    tensor_copy(into(job->saved_inverse_deviation), s->inverse_deviation);
}

FORMULA(normalized, (x, mean, inverse, scale, bias, z, lowest),
        greatest_or_nan(lowest, (x - mean) * inverse * scale + bias + z))

void cpu_normalize(const void *arguments)
{
    const NormJob *job = arguments;
    Scratch scratch = {0};
    Statistics s = {.mean = job->mean};
    if (job->training) {
        s = measure(job->x, job->scale, job->epsilon, &scratch);
        record(job, &s);
    } else {
        s.inverse_deviation = invert_deviation(job->variance, job->epsilon, &scratch);
    }
    MAP(job->y, normalized, job->x, s.mean, s.inverse_deviation, job->scale, job->bias,
        job->z.data ? job->z : CONSTANT(0), CONSTANT(job->rectifies ? 0 : -INFINITY));
    scratch_release(&scratch);
}

FORMULA(where_positive, (dy, y), y > 0 ? dy : 0)
FORMULA(scale_gradient, (dy, x, mean, inverse), (x - mean) * inverse * dy)
FORMULA(input_gradient, (dy, x, mean, inverse, scale, mean_dscale, mean_dbias),
        (dy - mean_dbias - (x - mean) * inverse * mean_dscale) * inverse * scale)

void cpu_normalize_backward(const void *arguments)
{
    const NormGradientJob *job = arguments;
    Scratch scratch = {0};
    Statistics s = {.mean = job->saved_mean,
                    .inverse_deviation = job->saved_inverse_deviation,
                    .members = count_members(job->x, job->scale)};
    if (!s.mean.data)
        s = measure(job->x, job->scale, job->epsilon, &scratch);
    Tensor dy = job->dy;
    if (job->y.data) {
        dy = job->dz.data ? job->dz : scratch_tensor(&scratch, dy, dy.type);
        MAP(into(dy), where_positive, job->dy, job->y);
    }

    Tensor dscale = scratch_tensor(&scratch, job->scale, CUDA_R_64F);
    Tensor dbias = scratch_tensor(&scratch, job->scale, CUDA_R_64F);
    FOLD(((Output){dscale, 1 / s.members, 0}), SUM, scale_gradient, dy, job->x, s.mean, s.inverse_deviation);
    FOLD(((Output){dbias, 1 / s.members, 0}), SUM, ITSELF, dy);
    MAP(job->dx, input_gradient, dy, job->x, s.mean, s.inverse_deviation, job->scale, dscale, dbias);
    tensor_copy((Output){job->dscale.tensor, job->dscale.alpha * s.members, job->dscale.beta}, dscale);
    tensor_copy((Output){job->dbias.tensor, job->dbias.alpha * s.members, job->dbias.beta}, dbias);
    scratch_release(&scratch);
}

/* ---- Local response: y = x * base^-beta, where base = k + alpha * the mean of x^2 over nearby channels ---- */

/* Adds to each channel of `sums` the terms of those from `before` below it to `after` above. */
static void add_neighbours(Output sums, Formula *term, Tensor x, int64_t before, int64_t after)
{
    for (int64_t offset = -before; offset <= after; offset++) {
        int64_t first = MAX(-offset, 0), count = x.size[AXIS_CHANNEL] - MAX(offset, -offset);
        if (count > 0)
            MAP(((Output){tensor_slice(sums.tensor, AXIS_CHANNEL, first, count), sums.alpha, 1}), term,
                tensor_slice(x, AXIS_CHANNEL, first + offset, count));
    }
}

FORMULA(square, (x), (x * x))
FORMULA(damping, (base, beta), pow(base, -beta))
FORMULA(usual_damping, (base), 1 / sqrt(sqrt(base) * base))
FORMULA(damped, (x, factor), (x * factor))
FORMULA(influence, (dy, x, factor, base), (dy * x * factor / base))
FORMULA(damped_gradient, (dy, x, factor, pull), (dy * factor) - (x * pull))

/* One image at a time, so that the temporaries stay in the cache. */
static void respond_in_image(const void *context, size_t image)
{
    const LocalResponseJob *job = context;
    const LocalResponse *r = &job->response;
    int64_t before = (r->window - 1) / 2, after = r->window / 2;
    Tensor x = tensor_slice(job->pass.x, AXIS_IMAGE, (int64_t)image, 1);
    Tensor dy = tensor_slice(job->pass.dy, AXIS_IMAGE, (int64_t)image, 1);
    Output result = job->pass.result;
    result.tensor = tensor_slice(result.tensor, AXIS_IMAGE, (int64_t)image, 1);

    Scratch scratch = {0};
    Tensor base = scratch_tensor(&scratch, x, CUDA_R_64F), factor = scratch_tensor(&scratch, x, CUDA_R_64F);
    tensor_copy(into(base), CONSTANT(r->k));
    add_neighbours((Output){base, r->alpha / r->window, 1}, square, x, before, after);
    MAP(into(factor), r->beta == 0.75 ? usual_damping : damping, base, CONSTANT(r->beta));
    if (dy.data) {
        Tensor pull = scratch_tensor(&scratch, x, CUDA_R_64F);
        MAP(into(base), influence, dy, x, factor, base);
        tensor_copy(into(pull), CONSTANT(0));
        add_neighbours((Output){pull, 2 * r->alpha * r->beta / r->window, 1}, ITSELF, base, after, before);
        MAP(result, damped_gradient, dy, x, factor, pull);
    } else {
        MAP(result, damped, x, factor);
    }
    scratch_release(&scratch);
}

void cpu_local_response(const void *arguments)
{
    const LocalResponseJob *job = arguments;
    call_in_parallel(job->pass.x.size[AXIS_IMAGE], respond_in_image, job);
}

/* Cuts a convolution into one smaller convolution for each worker, by images and by channels, and brings each piece
 * into a form that correlate.h takes. */
#include "libs/common/matrix.h"
#include "libs/cudnn/cpu/correlate.h"
#include "libs/cudnn/cpu/strips.h"

#include <math.h>

enum {
    CHANNEL_UNIT = 16,       /* The widest vector of floats. */
    PIECE_COST_FACTOR = 8,   /* A piece costs so much more to begin than a part of other work. */
    MOVE_COST = 48,          /* Of an element, in multiply-adds. */
    MOST_STAGED = 256 << 10, /* Elements of x and y to convert at a time, so that they stay in the cache. */
};

typedef struct {
    const ConvolutionJob *job;
    size_t image_parts, channel_parts;
    size_t channels, channel_unit; /* What is shared out: groups if there are several, or else channels. */

    /* If several parts add to w: the first one's sum, and the others' one after another along the first axis. */
    Tensor sum, addends;
    size_t adders;
} Plan;

/* ---- One piece ---- */

FORMULA(with_bias, (result, alpha, z, beta, bias, lowest),
        greatest_or_nan(lowest, (alpha * result) + (beta * z) + bias))

static void finish(const ConvolutionJob *job, Tensor result)
{
    Tensor target = job->correlation.tensors[job->correlation.sought];
    if (job->bias.data)
        MAP(into(target), with_bias, result, CONSTANT(job->alpha), job->beta != 0 ? job->z : CONSTANT(0),
            CONSTANT(job->beta), job->bias, CONSTANT(job->rectifies ? 0 : -INFINITY));
    else if (result.data != target.data)
        tensor_copy((Output){target, job->alpha, job->beta}, result);
}

/* Whether a tensor can be used where it lies. */
static bool serves(const ConvolutionJob *job, Role role, cudaDataType type)
{
    Tensor tensor = job->correlation.tensors[role];
    if (role == job->correlation.sought && (job->beta != 0 || (job->alpha != 1 && !job->bias.data)))
        return false;
    return tensor.type == type &&
           (tensor_is_packed(tensor, true) || (type == CUDA_R_32F && tensor_is_packed(tensor, false)));
}

static bool work_in(const ConvolutionJob *job, cudaDataType type)
{
    Scratch scratch = {0};
    Correlation staged = job->correlation;
    bool has_memory = true, done = true;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Tensor given = staged.tensors[role];
        bool channels_last = type == CUDA_R_64F || tensor_has_channels_last(given);
        if (serves(job, role, type)) {
            staged.tensors[role] = tensor_packed(given, tensor_is_packed(given, true));
            continue;
        }
        staged.tensors[role] = tensor_packed(scratch_tensor(&scratch, given, type), channels_last);
        has_memory &= staged.tensors[role].data != NULL;
        if (role != staged.sought)
            tensor_copy(into(staged.tensors[role]), given);
    }
    if (has_memory && type == CUDA_R_64F)
        taps_correlate(&staged);
    else if (has_memory)
        done = onednn_correlate(&staged);
    if (has_memory && done)
        finish(job, staged.tensors[staged.sought]);
    scratch_release(&scratch);
    return done;
}

/* oneDNN has no doubles, and floats would round large sums of integers. */
static void work(const ConvolutionJob *job)
{
    cudaDataType type = job->correlation.tensors[ROLE_X].type;
    if (type == CUDA_R_64F || element_is_integer(type) || !work_in(job, CUDA_R_32F))
        work_in(job, CUDA_R_64F);
}

/* ---- Cutting ---- */

static void cut(Tensor *tensor, int axis, int64_t first, int64_t count)
{
    *tensor = tensor_slice(*tensor, axis, first, count);
}

static void keep_images(ConvolutionJob *job, int64_t first, int64_t count)
{
    cut(&job->correlation.tensors[ROLE_X], AXIS_IMAGE, first, count);
    cut(&job->correlation.tensors[ROLE_Y], AXIS_IMAGE, first, count);
    cut(&job->z, AXIS_IMAGE, first, count);
}

static void keep_output_channels(ConvolutionJob *job, int64_t first, int64_t count)
{
    cut(&job->correlation.tensors[ROLE_W], 0, first, count);
    cut(&job->correlation.tensors[ROLE_Y], AXIS_CHANNEL, first, count);
    cut(&job->z, AXIS_CHANNEL, first, count);
    cut(&job->bias, AXIS_CHANNEL, first, count);
}

/* No two such pieces write the same element. */
static void keep_channels(ConvolutionJob *job, int64_t first, int64_t count)
{
    Correlation *c = &job->correlation;
    if (c->groups > 1) {
        int64_t inputs = c->tensors[ROLE_W].size[AXIS_CHANNEL], outputs = c->tensors[ROLE_W].size[0] / c->groups;
        cut(&c->tensors[ROLE_X], AXIS_CHANNEL, first * inputs, count * inputs);
        keep_output_channels(job, first * outputs, count * outputs);
        c->groups = (int)count;
    } else if (c->sought == ROLE_X) {
        cut(&c->tensors[ROLE_X], AXIS_CHANNEL, first, count);
        cut(&c->tensors[ROLE_W], AXIS_CHANNEL, first, count);
    } else {
        keep_output_channels(job, first, count);
    }
}

static Tensor partial_sum(const Plan *plan, size_t image_part)
{
    int64_t filters = plan->job->correlation.tensors[ROLE_W].size[0];
    return image_part ? tensor_slice(plan->addends, 0, (int64_t)(image_part - 1) * filters, filters) : plan->sum;
}

/* How many images to work on at once. The filter is staged anew each time, so that must be the lesser cost. */
static int64_t images_at_once(const ConvolutionJob *job)
{
    const Tensor *tensors = job->correlation.tensors;
    int64_t images = tensors[ROLE_X].size[AXIS_IMAGE];
    if (job->correlation.sought == ROLE_W || (serves(job, ROLE_X, CUDA_R_32F) && serves(job, ROLE_Y, CUDA_R_32F)))
        return images;
    size_t per_image = (tensor_count(tensors[ROLE_X]) + tensor_count(tensors[ROLE_Y])) / images;
    return (int64_t)divide_up(MAX(MOST_STAGED, 16 * tensor_count(tensors[ROLE_W])), per_image);
}

static void run_piece(const void *context, size_t item)
{
    const Plan *plan = context;
    ConvolutionJob piece = *plan->job;
    size_t image_part = item / plan->channel_parts, channel_part = item % plan->channel_parts;
    if (plan->sum.data) {
        piece.correlation.tensors[ROLE_W] = partial_sum(plan, image_part);
        piece.alpha = 1;
        piece.beta = 0;
    }
    int64_t first = (int64_t)part_start(plan->channels, channel_part, plan->channel_parts, plan->channel_unit);
    int64_t end = (int64_t)part_start(plan->channels, channel_part + 1, plan->channel_parts, plan->channel_unit);
    keep_channels(&piece, first, end - first);

    size_t images = piece.correlation.tensors[ROLE_X].size[AXIS_IMAGE];
    first = (int64_t)part_start(images, image_part, plan->image_parts, 1);
    end = (int64_t)part_start(images, image_part + 1, plan->image_parts, 1);
    for (int64_t step = images_at_once(&piece); first < end; first += step) {
        ConvolutionJob some = piece;
        keep_images(&some, first, MIN(step, end - first));
        work(&some);
    }
}

/* Cutting by images has every piece read all of w, and cutting by channels all of x or y. This takes the grid that
 * leaves the least to its largest piece. */
static void choose_grid(Plan *plan)
{
    const Correlation *c = &plan->job->correlation;
    Tensor x = c->tensors[ROLE_X], w = c->tensors[ROLE_W], y = c->tensors[ROLE_Y];
    plan->channels = c->groups > 1 ? c->groups : (c->sought == ROLE_X ? x : y).size[AXIS_CHANNEL];
    plan->channel_unit = c->groups > 1 && w.size[AXIS_CHANNEL] > 1 ? 1 : CHANNEL_UNIT;

    size_t images = x.size[AXIS_IMAGE], units = divide_up(plan->channels, plan->channel_unit);
    double weights = (double)tensor_count(w), pixels = (double)(tensor_count(x) + tensor_count(y));
    double operations = (double)tensor_count(y) * weights / (double)w.size[0], least_cost = INFINITY;
    size_t parts = call_parts((operations + MOVE_COST * pixels) / PIECE_COST_FACTOR);
    for (size_t across = 1; across <= MIN(parts, units); across++) {
        size_t down = MIN(parts / across, images);
        double image_share = (double)divide_up(images, down) / (double)images;
        double channel_share = (double)divide_up(units, across) / (double)units;
        double moved = weights * channel_share * (c->sought == ROLE_W && down > 1 ? 4 : 1) +
                       pixels * image_share * (across > 1 ? 2 * channel_share + (c->groups == 1) : 1);
        double cost = operations * image_share * channel_share + MOVE_COST * moved;
        if (cost < least_cost) {
            least_cost = cost;
            plan->image_parts = down;
            plan->channel_parts = across;
        }
    }
}

static void add_partial_sums(const void *context, size_t adder)
{
    const Plan *plan = context;
    cudaDataType type = plan->sum.type;
    size_t count = tensor_count(plan->sum), first = part_start(count, adder, plan->adders, CHANNEL_UNIT);
    size_t end = part_start(count, adder + 1, plan->adders, CHANNEL_UNIT);
    for (size_t part = 1; part < plan->image_parts; part++)
        line_combine(type, end - first, 1, element_at(partial_sum(plan, part).data, type, (int64_t)first), 1,
                     element_at(plan->sum.data, type, (int64_t)first));
}

static void sum_filter_gradients(Plan *plan)
{
    const ConvolutionJob *job = plan->job;
    Tensor dw = job->correlation.tensors[ROLE_W];
    cudaDataType type = dw.type == CUDA_R_64F ? CUDA_R_64F : CUDA_R_32F;
    Scratch scratch = {0};
    plan->sum = serves(job, ROLE_W, type) ? dw : scratch_tensor(&scratch, dw, type);
    plan->addends = tensor_packed(plan->sum, tensor_is_packed(plan->sum, true));
    plan->addends.size[0] *= (int64_t)plan->image_parts - 1;
    plan->addends.data = scratch_bytes(&scratch, tensor_extent(plan->addends));
    if (plan->sum.data && plan->addends.data) {
        call_in_parallel(plan->image_parts * plan->channel_parts, run_piece, plan);
        plan->adders = call_parts((double)MOVE_COST * (double)tensor_count(plan->addends));
        call_in_parallel(plan->adders, add_partial_sums, plan);
        finish(job, plan->sum);
    }
    scratch_release(&scratch);
}

void cpu_convolve(const void *arguments)
{
    Plan plan = {.job = arguments};
    choose_grid(&plan);
    if (plan.job->correlation.sought == ROLE_W && plan.image_parts > 1)
        sum_filter_gradients(&plan);
    else
        call_in_parallel(plan.image_parts * plan.channel_parts, run_piece, &plan);
}

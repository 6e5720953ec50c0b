/* Pooling. A few channels of one image are copied so that each pixel is a vector, whatever the tensor's layout. */
#include "libs/cudnn/cpu/strips.h"
#include "libs/cudnn/jobs.h"

#include <math.h>
#include <string.h>

enum { LANES = 8, TAP_COST = 8 };

typedef double Pixel[LANES];

typedef struct {
    Pass pass; /* Of volumes. */
    const Pooling *pooling;
    Slide slides[MAX_SPACE];
    Tensor fine, coarse; /* The shapes of x and y. */
    size_t parts;
} Plan;

/* The part of a window that lies inside the image. */
typedef struct {
    int64_t first[MAX_SPACE], end[MAX_SPACE], height, width;
    double weight; /* Of a pixel in an average. */
} Window;

#define for_each_pixel(at, w)                                                                      \
    for (int64_t z = (w)->first[0]; z < (w)->end[0]; z++)                                          \
        for (int64_t y = (w)->first[1], row = (z * (w)->height + y) * (w)->width; y < (w)->end[1]; \
             y++, row += (w)->width)                                                               \
            for (int64_t at = row + (w)->first[2]; at < row + (w)->end[2]; at++)

INLINED Window window_at(const Plan *plan, const int64_t *place)
{
    const int64_t *size = plan->fine.size + AXIS_SPACE;
    bool counts_padding = plan->pooling->mode == CUDNN_POOLING_AVERAGE_COUNT_INCLUDE_PADDING;
    Window window = {.height = size[1], .width = size[2]};
    double count = 1;
    for (int axis = 0; axis < MAX_SPACE; axis++) {
        Slide slide = plan->slides[axis];
        int64_t first = place[axis] * slide.stride - slide.padding;
        window.first[axis] = MAX(first, 0);
        window.end[axis] = MAX(MIN(first + slide.size, size[axis]), window.first[axis]);
        count *= (double)(counts_padding ? slide.size : window.end[axis] - window.first[axis]);
    }
    window.weight = count ? 1 / count : 0;
    return window;
}

INLINED void average(double *restrict result, Pixel *restrict x, const Window *window)
{
    Pixel sum = {0};
    for_each_pixel (at, window)
        for (int lane = 0; lane < LANES; lane++)
            sum[lane] += x[at][lane];
    for (int lane = 0; lane < LANES; lane++)
        result[lane] = sum[lane] * window->weight;
}

INLINED void spread(Pixel *restrict dx, const double *restrict dy, const Window *window)
{
    for_each_pixel (at, window)
        for (int lane = 0; lane < LANES; lane++)
            dx[at][lane] += dy[lane] * window->weight;
}

/* Of equal values, the first wins. A lane in which nothing does has the place -1. */
INLINED void find_greatest(double *restrict best, int64_t *restrict places, Pixel *restrict x, const Window *window,
                           bool nan_wins)
{
    for (int lane = 0; lane < LANES; lane++) {
        best[lane] = -INFINITY;
        places[lane] = -1;
    }
    for_each_pixel (at, window)
#pragma GCC unroll 1 /* Unrolled, it would be branches and not vector code. */
        for (int lane = 0; lane < LANES; lane++) {
            bool wins = (x[at][lane] > best[lane]) | (nan_wins & !!isnan(x[at][lane]));
            best[lane] = wins ? x[at][lane] : best[lane];
            places[lane] = wins ? at : places[lane];
        }
}

/* `coarse` is the pixel of y to find, or with a dx, that of dy. */
INLINED void pool_window(const Plan *plan, const Window *window, Pixel *x, Pixel *dx, double *coarse)
{
    if (!pooling_is_max(plan->pooling)) {
        if (dx)
            spread(dx, coarse, window);
        else
            average(coarse, x, window);
        return;
    }
    Pixel best;
    int64_t places[LANES];
    find_greatest(best, places, x, window, plan->pooling->nan == CUDNN_PROPAGATE_NAN);
    if (!dx)
        memcpy(coarse, best, sizeof best);
    for (int lane = 0; dx && lane < LANES; lane++)
        if (places[lane] >= 0)
            dx[places[lane]][lane] += coarse[lane];
}

VECTORIZED(pool_pixels, (const Plan *plan, Pixel *x, Pixel *dx, Pixel *coarse), (plan, x, dx, coarse))
{
    const int64_t *size = plan->coarse.size + AXIS_SPACE;
    for (int64_t z = 0; z < size[0]; z++)
        for (int64_t y = 0; y < size[1]; y++)
            for (int64_t column = 0; column < size[2]; column++) {
                Window window = window_at(plan, (int64_t[]){z, y, column});
                pool_window(plan, &window, x, dx, *coarse++);
            }
}

static Tensor new_pixels(Scratch *scratch, Tensor like)
{
    like.size[AXIS_IMAGE] = 1;
    like.size[AXIS_CHANNEL] = LANES;
    Tensor pixels = scratch_tensor(scratch, tensor_packed(like, true), CUDA_R_64F);
    if (pixels.data)
        memset(pixels.data, 0, tensor_extent(pixels));
    return pixels;
}

static Tensor channels_of(Tensor tensor, int64_t image, int64_t first, int64_t count)
{
    return tensor_slice(tensor_slice(tensor, AXIS_IMAGE, image, 1), AXIS_CHANNEL, first, count);
}

static void pool_part(const void *context, size_t part)
{
    const Plan *plan = context;
    const Pass *pass = &plan->pass;
    bool backward = pass->dy.data;
    Scratch scratch = {0};
    Tensor x = new_pixels(&scratch, plan->fine), coarse = new_pixels(&scratch, plan->coarse);
    Tensor found = backward ? new_pixels(&scratch, plan->fine) : coarse;

    int64_t channels = plan->fine.size[AXIS_CHANNEL];
    size_t per_image = divide_up(channels, LANES), total = plan->fine.size[AXIS_IMAGE] * per_image;
    size_t end = x.data && coarse.data && found.data ? part_start(total, part + 1, plan->parts, 1) : 0;
    for (size_t item = part_start(total, part, plan->parts, 1); item < end; item++) {
        int64_t image = (int64_t)(item / per_image), first = (int64_t)(item % per_image) * LANES;
        int64_t count = MIN(channels - first, LANES);
        tensor_copy(into(channels_of(x, 0, 0, count)), channels_of(pass->x, image, first, count));
        if (backward) {
            tensor_copy(into(channels_of(coarse, 0, 0, count)), channels_of(pass->dy, image, first, count));
            memset(found.data, 0, tensor_extent(found));
        }
        pool_pixels(plan, (Pixel *)x.data, backward ? (Pixel *)found.data : NULL, (Pixel *)coarse.data);
        Output result = pass->result;
        result.tensor = channels_of(result.tensor, image, first, count);
        tensor_copy(result, channels_of(found, 0, 0, count));
    }
    scratch_release(&scratch);
}

void cpu_pool(const void *arguments)
{
    const PoolingJob *job = arguments;
    Plan plan = {.pass = job->pass, .pooling = &job->pooling};
    Pass *pass = &plan.pass;
    pass->result.tensor = tensor_as_volume(pass->result.tensor);
    pass->x = pass->x.data ? tensor_as_volume(pass->x) : pass->x;
    pass->dy = pass->dy.data ? tensor_as_volume(pass->dy) : pass->dy;
    plan.fine = pass->dy.data ? pass->result.tensor : pass->x;
    plan.coarse = pass->dy.data ? pass->dy : pass->result.tensor;

    double taps = (double)tensor_count(plan.coarse);
    for (int axis = 0; axis < MAX_SPACE; axis++) {
        plan.slides[axis] = slide_in_volume(job->pooling.slides, job->pooling.rank, axis);
        taps *= plan.slides[axis].size;
    }
    plan.parts = call_parts(taps * TAP_COST);
    call_in_parallel(plan.parts, pool_part, &plan);
}

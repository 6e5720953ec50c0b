/* FFTW's plans, and a cache of them. They are estimated and not timed, so that a transform gives the same bits in
 * every run. No cufftHandle owns one, so a handle may be destroyed while its work is queued or held in a graph. */
#include "libs/cufft/lines.h"

#include "base/diag.h"
#include "libs/common/call.h"

#include <fftw3.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    IDLE_PLANS = 64,
    IDLE_LENGTH = 1 << 25, /* A plan's tables grow with the length of its lines. */
};

struct Lines {
    LinesShape shape;
    void *plan;
    unsigned users;
    Lines *older;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Lines *newest;

/* FFTW has each function in both precisions. */
#define FFTW(shape, name, ...) ((shape)->is_double ? fftw_##name(__VA_ARGS__) : fftwf_##name(__VA_ARGS__))
#define FFTW_PLAN(shape, name, ...) \
    ((shape)->is_double ? (void *)fftw_plan_guru64_##name(__VA_ARGS__) : fftwf_plan_guru64_##name(__VA_ARGS__))

/* ---- FFTW's parallel loops run on our workers, so it starts no threads ---- */

typedef struct {
    void *(*work)(char *job);
    char *jobs;
    size_t job_size;
} Loop;

static void run_job(const void *context, size_t item)
{
    const Loop *loop = context;
    loop->work(loop->jobs + item * loop->job_size);
}

static void run_loop(void *(*work)(char *), char *jobs, size_t job_size, int count, void *unused)
{
    (void)unused;
    call_in_parallel(count, run_job, &(Loop){work, jobs, job_size});
}

static void start(void)
{
    fftw_init_threads();
    fftwf_init_threads();
    fftw_make_planner_thread_safe();
    fftwf_make_planner_thread_safe();
}

void lines_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
}

/* ---- Plans ---- */

static void *make_plan(const LinesShape *shape)
{
    /* An estimate looks only at the addresses of its arrays. */
    static _Alignas(64) char arrays[2][64];
    void *in = arrays[0], *out = arrays[!shape->in_place];
    fftw_iodim64 line = {shape->length, shape->in.stride, shape->out.stride};
    fftw_iodim64 loop = {shape->count, shape->in.step, shape->out.step};
    unsigned flags = FFTW_ESTIMATE | (shape->in_place ? 0 : FFTW_PRESERVE_INPUT);
    int sign = shape->kind == FFT_FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;

    switch (shape->kind) {
    case FFT_FROM_REAL: return FFTW_PLAN(shape, dft_r2c, 1, &line, 1, &loop, in, out, flags);
    case FFT_TO_REAL: return FFTW_PLAN(shape, dft_c2r, 1, &line, 1, &loop, in, out, flags);
    default: return FFTW_PLAN(shape, dft, 1, &line, 1, &loop, in, out, sign, flags);
    }
}

static Lines *new_lines(const LinesShape *shape)
{
    Lines *lines = call_allocate(1, sizeof *lines);
    if (!lines)
        return NULL;
    if (shape->parts > 1)
        FFTW(shape, threads_set_callback, run_loop, NULL);
    int programs_choice = shape->is_double ? fftw_planner_nthreads() : fftwf_planner_nthreads();
    FFTW(shape, plan_with_nthreads, shape->parts);
    *lines = (Lines){.shape = *shape, .plan = make_plan(shape)};
    FFTW(shape, plan_with_nthreads, programs_choice);
    if (lines->plan)
        return lines;
    diag_say("a transform has no result: FFTW has no plan for lines of %lld elements", (long long)shape->length);
    free(lines);
    return NULL;
}

static void drop_old_plans(void)
{
    int64_t count = 0, length = 0;
    for (Lines **link = &newest, *lines; (lines = *link);) {
        if (!lines->users && (++count > IDLE_PLANS || (length += lines->shape.length) > IDLE_LENGTH)) {
            *link = lines->older;
            FFTW(&lines->shape, destroy_plan, lines->plan);
            free(lines);
        } else {
            link = &lines->older;
        }
    }
}

Lines *lines_acquire(const LinesShape *shape)
{
    pthread_mutex_lock(&lock);
    Lines **link = &newest;
    while (*link && memcmp(&(*link)->shape, shape, sizeof *shape) != 0)
        link = &(*link)->older;
    Lines *lines = *link;
    if (lines) {
        *link = lines->older;
    } else {
        drop_old_plans();
        lines = new_lines(shape);
    }
    if (lines) {
        lines->users++;
        lines->older = newest;
        newest = lines;
    }
    pthread_mutex_unlock(&lock);
    return lines;
}

void lines_release(Lines *lines)
{
    if (!lines)
        return;
    pthread_mutex_lock(&lock);
    lines->users--;
    pthread_mutex_unlock(&lock);
}

void lines_run(const Lines *lines, void *in, void *out)
{
    switch (lines->shape.kind) {
    case FFT_FROM_REAL: FFTW(&lines->shape, execute_dft_r2c, lines->plan, in, out); break;
    case FFT_TO_REAL: FFTW(&lines->shape, execute_dft_c2r, lines->plan, in, out); break;
    default: FFTW(&lines->shape, execute_dft, lines->plan, in, out); break;
    }
}

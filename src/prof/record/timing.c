#include "prof/record/timing.h"

#include "cpu/host.h"

#include <sys/queue.h>
#include <unistd.h>

enum { MOST_PENDING = 4096, COLLECT_EVERY = 64, PATIENCE_MILLISECONDS = 2000 };

typedef TAILQ_HEAD(Timings, Timing) Timings;

/* An event of a context, and the host's time at which it happened. */
typedef struct Clock {
    struct Clock *next;
    CUcontext context; /* NULL once it is closed. */
    CUevent origin;
    uint64_t time;
    Timings spare;
} Clock;

struct Timing {
    TAILQ_ENTRY(Timing) link;
    Clock *clock;
    CUevent events[2];
    CUstream stream;
    ActivityRecord *activity;
    SpanRecord span;
};

static struct {
    pthread_mutex_t lock;
    Clock *clocks;
    Timings pending;
    size_t pending_count;
    pid_t process;
} timings = {.lock = PTHREAD_MUTEX_INITIALIZER, .pending = TAILQ_HEAD_INITIALIZER(timings.pending)};

/* Asking after an event would spoil a capture in another stream, unless the thread says that it knows better. */
static CUstreamCaptureMode enter(void)
{
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    cuThreadExchangeStreamCaptureMode(&mode);
    pthread_mutex_lock(&timings.lock);
    return mode;
}

static void leave(CUstreamCaptureMode mode)
{
    pthread_mutex_unlock(&timings.lock);
    cuThreadExchangeStreamCaptureMode(&mode);
}

static void close_at_exit(void)
{
    if (timings.process == getpid())
        timings_close();
}

static void note_gpu(void)
{
    CUdevice device;
    GpuRecord *record = journal_add(RECORD_GPU, sizeof *record);
    if (record && cuCtxGetDevice(&device) == CUDA_SUCCESS)
        cuDeviceGetName(record->name, sizeof record->name, device);
    timings.process = getpid();
    atexit(close_at_exit);
}

static bool set_origin(Clock *clock)
{
    CUstream stream;
    if (cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
        return false;
    bool is_set = cuEventCreate(&clock->origin, CU_EVENT_DEFAULT) == CUDA_SUCCESS &&
                  cuEventRecord(clock->origin, stream) == CUDA_SUCCESS &&
                  cuEventSynchronize(clock->origin) == CUDA_SUCCESS;
    clock->time = host_nanoseconds();
    cuStreamDestroy(stream);
    return is_set;
}

static Clock *clock_of(CUcontext context)
{
    for (Clock *clock = timings.clocks; clock; clock = clock->next)
        if (clock->context == context)
            return clock;
    if (!timings.process)
        note_gpu();
    Clock *clock = calloc(1, sizeof *clock);
    if (!clock || !set_origin(clock)) {
        free(clock);
        return NULL;
    }
    TAILQ_INIT(&clock->spare);
    clock->context = context;
    clock->next = timings.clocks;
    return timings.clocks = clock;
}

static void free_timing(Timing *timing)
{
    for (int i = 0; i < 2 && timing->events[i]; i++)
        cuEventDestroy(timing->events[i]);
    free(timing);
}

static Timing *take_timing(Clock *clock)
{
    Timing *timing = TAILQ_FIRST(&clock->spare);
    if (timing) {
        TAILQ_REMOVE(&clock->spare, timing, link);
        return timing;
    }
    if (!(timing = calloc(1, sizeof *timing)))
        return NULL;
    timing->clock = clock;
    for (int i = 0; i < 2; i++)
        if (cuEventCreate(&timing->events[i], CU_EVENT_DEFAULT) != CUDA_SUCCESS) {
            free_timing(timing);
            return NULL;
        }
    return timing;
}

/* False if the work is still going on. Work that failed leaves no span. */
static bool read_timing(Timing *timing)
{
    float start, length;
    CUresult result = cuEventElapsedTime(&length, timing->events[0], timing->events[1]);
    if (result == CUDA_SUCCESS &&
        cuEventElapsedTime(&start, timing->clock->origin, timing->events[0]) == CUDA_SUCCESS) {
        timing->span.start = timing->clock->time + (uint64_t)(1e6 * MAX(start, 0));
        timing->span.end = timing->span.start + (uint64_t)(1e6 * MAX(length, 0));
        timeline_add(timing->activity, timing->span);
    }
    return result != CUDA_ERROR_NOT_READY;
}

/* Streams finish their work in any order, but most of it in the order of issue. */
static void collect(bool past_unfinished)
{
    for (Timing *timing = TAILQ_FIRST(&timings.pending), *next; timing; timing = next) {
        next = TAILQ_NEXT(timing, link);
        if (read_timing(timing)) {
            TAILQ_REMOVE(&timings.pending, timing, link);
            TAILQ_INSERT_HEAD(&timing->clock->spare, timing, link);
            timings.pending_count--;
        } else if (!past_unfinished) {
            return;
        }
    }
}

Timing *timing_begin(CUstream stream)
{
    CUcontext context = NULL;
    CUstreamCaptureStatus capture;
    unsigned long long id = 0;
    if (cuCtxGetCurrent(&context) != CUDA_SUCCESS || !context ||
        cuStreamIsCapturing(stream, &capture) != CUDA_SUCCESS || capture != CU_STREAM_CAPTURE_STATUS_NONE)
        return NULL;
    cuStreamGetId(stream, &id);

    CUstreamCaptureMode mode = enter();
    if (timings.pending_count && timings.pending_count % COLLECT_EVERY == 0)
        collect(timings.pending_count % MOST_PENDING == 0);
    Clock *clock = clock_of(context);
    Timing *timing = clock ? take_timing(clock) : NULL;
    leave(mode);
    if (!timing)
        return NULL;
    timing->stream = stream;
    timing->span = (SpanRecord){.in_default_stream = stream == CU_STREAM_LEGACY, .track = id};
    if (cuEventRecord(timing->events[0], stream) == CUDA_SUCCESS)
        return timing;
    timing_end(timing, NULL, 0);
    return NULL;
}

void timing_end(Timing *timing, ActivityRecord *activity, uint64_t bytes)
{
    if (!timing)
        return;
    timing->activity = activity;
    timing->span.bytes = bytes;
    pthread_mutex_lock(&timings.lock);
    if (!timing->clock->context) {
        free(timing); /* Its events may have gone with their context. */
    } else if (activity && cuEventRecord(timing->events[1], timing->stream) == CUDA_SUCCESS) {
        TAILQ_INSERT_TAIL(&timings.pending, timing, link);
        timings.pending_count++;
    } else {
        TAILQ_INSERT_HEAD(&timing->clock->spare, timing, link);
    }
    pthread_mutex_unlock(&timings.lock);
}

void timings_collect(void)
{
    CUstreamCaptureMode mode = enter();
    collect(true);
    leave(mode);
}

static void drop_all(Timings *list)
{
    for (Timing *timing = TAILQ_FIRST(list), *next; timing; timing = next) {
        next = TAILQ_NEXT(timing, link);
        free_timing(timing);
    }
    TAILQ_INIT(list);
}

/* The wait has an end, as a kernel may not. */
void timings_close(void)
{
    CUstreamCaptureMode mode = enter();
    collect(true);
    for (int waited = 0; timings.pending_count && waited < PATIENCE_MILLISECONDS; waited++) {
        host_sleep(1000000);
        collect(true);
    }
    drop_all(&timings.pending);
    timings.pending_count = 0;
    for (Clock *clock = timings.clocks; clock; clock = clock->next)
        if (clock->context) {
            drop_all(&clock->spare);
            cuEventDestroy(clock->origin);
            clock->context = NULL;
        }
    leave(mode);
}

/* The calls that clang makes for OpenMP directives, carried out by gcc's libgomp.
 *
 * To nvcc, -fopenmp means libgomp: that is what the other objects of a program use, and what its link line names.
 * LLVM's own runtime would be a second pool of threads, and one more library to install wherever the program runs. So
 * this file is compiled to bitcode, and clang links what is needed of it into each object. A directive that it lacks
 * fails the link by name. */
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef unsigned long long Count;

int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_level(void);
void GOMP_parallel(void (*work)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_parallel_start(void (*work)(void *), void *data, unsigned threads), GOMP_parallel_end(void);
void GOMP_barrier(void), GOMP_ordered_start(void), GOMP_ordered_end(void), GOMP_loop_end_nowait(void);
void GOMP_critical_name_start(void **name), GOMP_critical_name_end(void **name);
bool GOMP_single_start(void);
void *GOMP_single_copy_start(void), GOMP_single_copy_end(void *data);
bool GOMP_loop_ull_start(bool up, Count start, Count end, Count step, long schedule, Count chunk, Count *first,
                         Count *limit, uintptr_t *reductions, void **memory);
__typeof__(GOMP_loop_ull_start) GOMP_loop_ull_ordered_start;
bool GOMP_loop_ull_runtime_next(Count *first, Count *limit),
    GOMP_loop_ull_ordered_runtime_next(Count *first, Count *limit);

/* Most calls begin with a source location and a thread's number, and we need neither. */
#define PLACE void *location __attribute__((unused)), int32_t thread __attribute__((unused))
#define UNUSED __attribute__((unused))

int32_t __kmpc_global_thread_num(void *location UNUSED) { return 0; }

/* Parallel regions. */

/* A region gets each variable that it uses as an argument. Passing more than it takes does no harm. */
enum { MAX_CAPTURES = 128 };
#define TIMES_4(X, n) X(n), X((n) + 1), X((n) + 2), X((n) + 3)
#define TIMES_16(X, n) TIMES_4(X, n), TIMES_4(X, (n) + 4), TIMES_4(X, (n) + 8), TIMES_4(X, (n) + 12)
#define TIMES_64(X, n) TIMES_16(X, n), TIMES_16(X, (n) + 16), TIMES_16(X, (n) + 32), TIMES_16(X, (n) + 48)
#define PARAMETER(n) void *
#define CAPTURE(n) region->captures[n]

typedef struct {
    void (*body)(int32_t *thread, int32_t *thread_in_team, TIMES_64(PARAMETER, 0), TIMES_64(PARAMETER, 64));
    void *captures[MAX_CAPTURES];
} Region;

static _Thread_local unsigned next_thread_count, next_binding;

void __kmpc_push_num_threads(PLACE, int32_t count) { next_thread_count = (unsigned)count; }
void __kmpc_push_proc_bind(PLACE, int binding) { next_binding = (unsigned)binding; }

static void enter_region(void *data)
{
    const Region *region = data;
    int32_t thread = omp_get_thread_num();
    region->body(&thread, &thread, TIMES_64(CAPTURE, 0), TIMES_64(CAPTURE, 64));
}

void __kmpc_fork_call(void *location UNUSED, int32_t count, void *body, ...)
{
    if (count > MAX_CAPTURES)
        __builtin_trap();
    Region region = {.body = body};
    va_list captures;
    va_start(captures, body);
    for (int32_t i = 0; i < count; i++)
        region.captures[i] = va_arg(captures, void *);
    va_end(captures);
    unsigned threads = next_thread_count, binding = next_binding;
    next_thread_count = next_binding = 0;
    GOMP_parallel(enter_region, &region, threads, binding);
}

/* For a false `if` clause. The caller is the whole team, and runs the body itself. */
void __kmpc_serialized_parallel(PLACE)
{
    next_thread_count = next_binding = 0;
    GOMP_parallel_start(NULL, NULL, 1);
}

void __kmpc_end_serialized_parallel(PLACE) { GOMP_parallel_end(); }

/* Synchronisation. */

void __kmpc_barrier(PLACE) { GOMP_barrier(); }
void __kmpc_flush(void *location UNUSED) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __kmpc_critical(PLACE, void **name) { GOMP_critical_name_start(name); }
void __kmpc_critical_with_hint(PLACE, void **name, uint32_t hint UNUSED) { GOMP_critical_name_start(name); }
void __kmpc_end_critical(PLACE, void **name) { GOMP_critical_name_end(name); }
void __kmpc_ordered(PLACE) { GOMP_ordered_start(); }
void __kmpc_end_ordered(PLACE) { GOMP_ordered_end(); }
int32_t __kmpc_single(PLACE) { return GOMP_single_start(); }
void __kmpc_end_single(PLACE) {}
int32_t __kmpc_master(PLACE) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(PLACE) {}
int32_t __kmpc_masked(PLACE, int32_t chosen) { return omp_get_thread_num() == chosen; }
void __kmpc_end_masked(PLACE) {}

/* libgomp lets one thread broadcast, but picks that thread itself. So it sends a place for the right one to fill. */
void __kmpc_copyprivate(PLACE, size_t size UNUSED, void *data, void (*copy)(void *to, void *from), int32_t is_source)
{
    void *source = NULL, **shared = GOMP_single_copy_start();
    if (!shared)
        GOMP_single_copy_end(shared = &source);
    if (is_source)
        *shared = data;
    GOMP_barrier();
    if (!is_source)
        copy(data, *shared);
    GOMP_barrier();
}

/* The answer 1 has each thread add its share itself, which it does under the lock. */
int32_t __kmpc_reduce_nowait(PLACE, int32_t count UNUSED, size_t size UNUSED, void *data UNUSED, void *combine UNUSED,
                             void **lock)
{
    GOMP_critical_name_start(lock);
    return 1;
}

int32_t __kmpc_reduce(PLACE, int32_t count, size_t size, void *data, void *combine, void **lock)
{
    return __kmpc_reduce_nowait(location, thread, count, size, data, combine, lock);
}

void __kmpc_end_reduce_nowait(PLACE, void **lock) { GOMP_critical_name_end(lock); }

void __kmpc_end_reduce(PLACE, void **lock)
{
    GOMP_critical_name_end(lock);
    GOMP_barrier();
}

/* Loops. clang makes each count up by 1, and its bounds are inclusive. */

enum {
    STATIC_CHUNKED = 33,
    STATIC,
    DYNAMIC,
    GUIDED,
    RUNTIME,
    STATIC_CHUNKED_FOR_SIMD = 45,
    ORDERED = 32,     /* Is added to those. */
    KIND_BITS = 0xff, /* The rest are modifiers. */
};

typedef struct {
    Count first, size, stride;
    bool has_last;
} Share;

static Share static_share(Count total, int32_t schedule, Count chunk)
{
    Count threads = (Count)omp_get_num_threads(), me = (Count)omp_get_thread_num();
    if ((schedule & KIND_BITS) == STATIC_CHUNKED || (schedule & KIND_BITS) == STATIC_CHUNKED_FOR_SIMD) {
        chunk = chunk < 1 ? 1 : chunk > total ? total : chunk;
        Count chunks = (total + chunk - 1) / chunk;
        threads = threads < chunks ? threads : chunks;
        return (Share){me < threads ? me * chunk : total, me < threads ? chunk : 0, threads * chunk,
                       (chunks - 1) % threads == me};
    }
    Count each = total / threads, extra = total % threads;
    Share share = {me * each + (me < extra ? me : extra), each + (me < extra), total, false};
    share.has_last = share.size && share.first + share.size == total;
    return share;
}

/* libgomp gives a loop's first chunk when it begins, and clang asks for it afterwards. A loop within another is in a
 * region of its own, and begins only once the outer one has taken its chunk, so there is one of these for each level.
 */
enum { MAX_LEVELS = 16 };

static _Thread_local struct Loop {
    Count lower, total, first, limit;
    bool is_ordered, is_fresh, has_chunk;
} loops[MAX_LEVELS];

static struct Loop *current_loop(void)
{
    int level = omp_get_level();
    if (level >= MAX_LEVELS)
        __builtin_trap();
    return &loops[level];
}

static void begin_loop(int32_t schedule, Count lower, Count total, Count chunk)
{
    enum { GOMP_RUNTIME, GOMP_STATIC, GOMP_DYNAMIC, GOMP_GUIDED };
    struct Loop *loop = current_loop();
    int kind = schedule & KIND_BITS;
    *loop = (struct Loop){lower, total, .is_ordered = kind >= STATIC_CHUNKED + ORDERED, .is_fresh = true};
    kind -= loop->is_ordered ? ORDERED : 0;
    long theirs = kind == DYNAMIC   ? GOMP_DYNAMIC
                  : kind == GUIDED  ? GOMP_GUIDED
                  : kind == RUNTIME ? GOMP_RUNTIME
                                    : GOMP_STATIC;
    loop->has_chunk = (loop->is_ordered ? GOMP_loop_ull_ordered_start : GOMP_loop_ull_start)(
        true, 0, total, 1, theirs, theirs == GOMP_STATIC && kind != STATIC_CHUNKED ? 0 : chunk, &loop->first,
        &loop->limit, NULL, NULL);
}

static const struct Loop *next_chunk(void)
{
    struct Loop *loop = current_loop();
    if (!loop->is_fresh)
        loop->has_chunk = (loop->is_ordered ? GOMP_loop_ull_ordered_runtime_next
                                            : GOMP_loop_ull_runtime_next)(&loop->first, &loop->limit);
    loop->is_fresh = false;
    if (!loop->has_chunk)
        GOMP_loop_end_nowait();
    return loop->has_chunk ? loop : NULL;
}

#define LOOPS_OVER(Index, Step, suffix)                                                                            \
    void __kmpc_for_static_init_##suffix(PLACE, int32_t schedule, int32_t *has_last, Index *lower, Index *upper,   \
                                         Step *stride, Step step UNUSED, Step chunk)                               \
    {                                                                                                              \
        *has_last = false, *stride = 1;                                                                            \
        if (*upper < *lower)                                                                                       \
            return;                                                                                                \
        Share share = static_share((Count) * upper - (Count) * lower + 1, schedule, chunk > 0 ? (Count)chunk : 0); \
        *lower = (Index)((Count) * lower + share.first);                                                           \
        *upper = (Index)((Count) * lower + share.size - 1);                                                        \
        *has_last = share.has_last, *stride = (Step)share.stride;                                                  \
    }                                                                                                              \
    void __kmpc_dispatch_init_##suffix(PLACE, int32_t schedule, Index lower, Index upper, Step step UNUSED,        \
                                       Step chunk)                                                                 \
    {                                                                                                              \
        begin_loop(schedule, (Count)lower, upper < lower ? 0 : (Count)upper - (Count)lower + 1,                    \
                   chunk > 0 ? (Count)chunk : 1);                                                                  \
    }                                                                                                              \
    int __kmpc_dispatch_next_##suffix(PLACE, int32_t *has_last, Index *lower, Index *upper, Step *stride)          \
    {                                                                                                              \
        const struct Loop *loop = next_chunk();                                                                    \
        if (!loop)                                                                                                 \
            return false;                                                                                          \
        *lower = (Index)(loop->lower + loop->first), *upper = (Index)(loop->lower + loop->limit - 1);              \
        *has_last = loop->limit == loop->total, *stride = 1;                                                       \
        return true;                                                                                               \
    }                                                                                                              \
    void __kmpc_dispatch_fini_##suffix(PLACE) {}

LOOPS_OVER(int32_t, int32_t, 4)
LOOPS_OVER(uint32_t, int32_t, 4u)
LOOPS_OVER(int64_t, int64_t, 8)
LOOPS_OVER(uint64_t, int64_t, 8u)

void __kmpc_for_static_fini(PLACE) {}
void __kmpc_dispatch_deinit(PLACE) {}

/* Tasks. One with dependences runs at once, which keeps them all. */

void GOMP_task(void (*work)(void *), void *data, void (*copy)(void *, void *), long size, long alignment,
               bool may_defer, unsigned flags, void **dependences, int priority, void *event);
void GOMP_taskwait(void), GOMP_taskyield(void), GOMP_taskgroup_start(void), GOMP_taskgroup_end(void);

/* clang puts the private variables after this. */
typedef struct Task {
    void *shared;
    int32_t (*body)(int32_t thread, struct Task *task);
    int32_t part;
    int32_t (*destroy)(int32_t thread, struct Task *task);
} Task;

/* Lies before the task. */
typedef struct {
    _Alignas(64) bool has_destructors;
    bool is_started, is_resumed;
} TaskState;

static TaskState *state_of(Task *task) { return (TaskState *)task - 1; }

Task *__kmpc_omp_task_alloc(PLACE, int32_t flags, size_t size, size_t shared_size, void *body)
{
    enum { HAS_DESTRUCTORS = 8, UNIT = sizeof(TaskState) };
    size = (size + UNIT - 1) / UNIT * UNIT;
    TaskState *state = aligned_alloc(UNIT, UNIT + size + (shared_size + UNIT - 1) / UNIT * UNIT);
    if (!state)
        __builtin_trap();
    *state = (TaskState){.has_destructors = flags & HAS_DESTRUCTORS};
    Task *task = (Task *)(state + 1);
    *task = (Task){.shared = (char *)task + size, .body = body};
    return task;
}

/* An untied task comes in parts, and each submits the task again for the next. */
static void finish_task(Task *task)
{
    TaskState *state = state_of(task);
    while (state->is_resumed) {
        state->is_resumed = false;
        task->body(0, task);
    }
    if (state->has_destructors)
        task->destroy(0, task);
    free(state);
}

static void run_task(void *task) { finish_task(*(Task **)task); }

static int32_t submit(Task *task, bool may_defer)
{
    TaskState *state = state_of(task);
    state->is_resumed = true;
    if (!state->is_started) {
        state->is_started = true;
        GOMP_task(run_task, &task, NULL, sizeof(Task *), _Alignof(Task *), may_defer, 0, NULL, 0, NULL);
    }
    return 0;
}

int32_t __kmpc_omp_task(PLACE, Task *task) { return submit(task, true); }

int32_t __kmpc_omp_task_with_deps(PLACE, Task *task, int32_t count UNUSED, void *list UNUSED, int32_t more UNUSED,
                                  void *rest UNUSED)
{
    return submit(task, false);
}

void __kmpc_omp_taskwait_deps_51(PLACE, int32_t count UNUSED, void *list UNUSED, int32_t more UNUSED, void *rest UNUSED,
                                 int32_t nowait UNUSED)
{
}
void __kmpc_omp_task_begin_if0(PLACE, Task *task) { state_of(task)->is_started = true; }
void __kmpc_omp_task_complete_if0(PLACE, Task *task) { finish_task(task); }
int32_t __kmpc_omp_taskwait(PLACE) { return GOMP_taskwait(), 0; }
int32_t __kmpc_omp_taskyield(PLACE, int end UNUSED) { return GOMP_taskyield(), 0; }
void __kmpc_taskgroup(PLACE) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(PLACE) { GOMP_taskgroup_end(); }

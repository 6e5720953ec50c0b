#include "driver/run.h"

#include "cpu/host.h"
#include "driver/context.h"
#include "driver/family.h"

/* Copying this much takes about as long as handing it to a worker. */
enum { BRIEF_TRANSFER = 32 << 10 };

static CUresult status_of(const Action *action)
{
    return action->context ? context_status(action->context) : CUDA_SUCCESS;
}

/* ---- Host threads ----
 * A host function may block for as long as it likes, so each gets a thread to itself, which is then kept. */

static struct {
    pthread_mutex_t lock;
    pthread_cond_t wake;
    Work *waiting;
    size_t free_threads; /* Idle, and not yet promised to a work. */
} hosts = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, 0};

static _Thread_local bool is_host_thread;

bool run_is_on_host_thread(void) { return is_host_thread; }

static void call_host(const Action *action)
{
    if (action->context)
        cpu_device_flush(action->context->cpu);
    if (action->kind == ACTION_HOST || action->kind == ACTION_CONDITIONAL)
        action->host.function(action->host.argument);
    else if (action->kind == ACTION_CALLBACK)
        action->host.callback(action->host.stream, status_of(action), action->host.argument);
    else if (action->kind == ACTION_TASK)
        for (size_t item = 0; item < action->task.items; item++)
            action->task.run(action_bytes(action), item);
    else
        words_run(action);
}

static void *serve_host_work(UNUSED void *nothing)
{
    pthread_setname_np(pthread_self(), "heddle-host");
    is_host_thread = true;
    pthread_mutex_lock(&hosts.lock);
    for (;;) {
        while (!hosts.waiting)
            pthread_cond_wait(&hosts.wake, &hosts.lock);
        Work *work = hosts.waiting;
        hosts.waiting = work->next;
        pthread_mutex_unlock(&hosts.lock);
        call_host(&work->action);

        /* Free before finishing, so that a chain of host functions needs one thread. */
        pthread_mutex_lock(&hosts.lock);
        hosts.free_threads++;
        pthread_mutex_unlock(&hosts.lock);
        work_finish(work);
        pthread_mutex_lock(&hosts.lock);
    }
    return NULL;
}

/* If no thread can be had, the caller's does the work. */
static bool run_on_host(Work *work)
{
    pthread_mutex_lock(&hosts.lock);
    bool has_thread = hosts.free_threads ? hosts.free_threads-- : host_start_thread(serve_host_work, NULL, 0);
    if (has_thread) {
        work->next = hosts.waiting;
        hosts.waiting = work;
        pthread_cond_signal(&hosts.wake);
    }
    pthread_mutex_unlock(&hosts.lock);
    if (!has_thread)
        call_host(&work->action);
    return !has_thread;
}

/* ---- The workers ---- */

static void finish_task(Task *task) { work_finish(CONTAINER_OF(task, Work, task)); }

static bool submit(Work *work)
{
    work->task.done = finish_task;
    workers_submit(&work->task);
    return false;
}

static bool run_transfer(Work *work)
{
    Transfer *transfer = &work->transfer;
    *transfer = work->action.transfer;
    if (work->action.size)
        transfer->from = action_bytes(&work->action);
    size_t size = transfer->width * transfer->height * transfer->depth;
    if (size > BRIEF_TRANSFER) {
        transfer_prepare(transfer);
        return submit(work);
    }
    if (size)
        transfer_run(transfer);
    return true;
}

static void run_task_items(Task *task, Share *share)
{
    const Action *action = &CONTAINER_OF(task, Work, task)->action;
    for (uint64_t item; share_next(share, &item);)
        action->task.run(action_bytes(action), item);
}

static bool run_task(Work *work)
{
    work->task = (Task){.count = work->action.task.items, .run = run_task_items};
    return submit(work);
}

bool run_work(Work *work)
{
    const Action *action = &work->action;
    if (action->kind != ACTION_CALLBACK && status_of(action) != CUDA_SUCCESS)
        return true;
    switch (action->kind) {
    case ACTION_KERNEL: family_launch(&work->grid, action, work, work->tool); return false;
    case ACTION_COPY:
    case ACTION_FILL: return run_transfer(work);
    case ACTION_TASK: return action->task.blocks ? run_on_host(work) : run_task(work);
    case ACTION_HOST:
    case ACTION_CALLBACK:
    case ACTION_CONDITIONAL:
    case ACTION_WORDS: return run_on_host(work);
    case ACTION_RECORD: work->time = host_nanoseconds(); return true;
    default: return true; /* The rest only give order, or hold memory until now. */
    }
}

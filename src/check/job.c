#include "check/job.h"

#include "check/finding.h"

/* What has finished in a queue. The legacy queue also keeps what has in its set. */
typedef struct {
    Clock own, blocking, all;
} QueueClocks;

Clock host_clock;

static struct {
    pthread_mutex_t lock;
    Clock latest, finished;
    _Atomic unsigned pending; /* Works that are issued and not finished. */
    _Atomic unsigned patient; /* Running jobs that may wait for the host. */
    _Atomic unsigned others;  /* Running jobs that are no kernels. */
    _Atomic unsigned waiters;
} jobs = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void clock_add(Clock *clock, Epoch epoch)
{
    if (!clock_has(clock, epoch))
        atomic_store_explicit(&clock->times[epoch.chain], epoch.time, memory_order_relaxed);
}

static void clock_join(Clock *clock, const Clock *other)
{
    for (uint32_t chain = 0; other && chain < CHAINS; chain++)
        clock_add(clock, (Epoch){chain, other->times[chain]});
}

static const QueueClocks *clocks_of(const Queue *queue)
{
    static const QueueClocks none;
    return queue && queue->tool ? queue->tool : &none;
}

/* ---- Issuing ---- */

static Party party_of(const Action *action)
{
    switch (action->kind) {
    case ACTION_KERNEL: return (Party){.actor = ACTOR_THREAD};
    case ACTION_COPY: return (Party){.actor = ACTOR_COPY};
    case ACTION_FILL: return (Party){.actor = ACTOR_FILL};
    case ACTION_TASK: return (Party){.actor = ACTOR_LIBRARY, .name = finding_string(action->task.name)};
    case ACTION_FREE: return (Party){.actor = ACTOR_HOST};
    default: return (Party){0};
    }
}

static Job *new_job(const Action *action, const Clock *before)
{
    Job *job = calloc(1, sizeof *job);
    if (!job) {
        finding_gap("memory ran out, so some work was not checked");
        return NULL;
    }
    job->party = party_of(action);
    pthread_mutex_lock(&jobs.lock);
    clock_join(&job->clock, before);
    pthread_mutex_unlock(&jobs.lock);
    return job;
}

void job_issued(Work *work, QueueKind kind)
{
    Job *job = work->tool = new_job(&work->action, &host_clock);
    if (!job)
        return;
    jobs.pending++;
    job->party.stream = kind == QUEUE_LEGACY ? 0 : work->stream_id;
    if (job->party.actor)
        job->party.stack = finding_stack(0);
}

/* What is still pending there comes as edges. */
void job_queued(Work *work, const Queue *queue, bool follows_all)
{
    Job *job = work->tool;
    if (!job)
        return;
    pthread_mutex_lock(&jobs.lock);
    const QueueClocks *set = clocks_of(queue->set->legacy);
    clock_join(&job->clock, &clocks_of(queue)->own);
    clock_join(&job->clock, follows_all                     ? &set->all
                            : queue->kind == QUEUE_LEGACY   ? &set->blocking
                            : queue->kind == QUEUE_BLOCKING ? &set->own
                                                            : NULL);
    pthread_mutex_unlock(&jobs.lock);
}

void job_ordered(Job *before, Job *after)
{
    if (!before || !after)
        return;
    pthread_mutex_lock(&jobs.lock);
    if (before->has_finished || !vector_push(&before->followers, after))
        clock_join(&after->clock, &before->clock);
    pthread_mutex_unlock(&jobs.lock);
}

/* Only a kernel is checked against the accesses of its parent. */
Job *job_spawn(Job *parent, const Action *action, Knowledge *inherited, bool follows_parent)
{
    Job *job = parent ? new_job(action, &parent->clock) : NULL;
    if (!job) {
        knowledge_forget(&inherited);
        return NULL;
    }
    job->parent = parent;
    job->inherited = inherited;
    job->follows_parent = follows_parent;
    job->party.stack = parent->party.stack;
    job->party.stream = parent->party.stream;
    if (follows_parent || action->kind != ACTION_KERNEL)
        clock_add(&job->clock, parent->epoch);
    return job;
}

void job_free(Job *job)
{
    if (!job)
        return;
    knowledge_forget(&job->inherited);
    free(job);
}

/* ---- Running ---- */

static Epoch next_epoch(const Job *job)
{
    static uint32_t turn;
    uint32_t chain = 0;
    while (chain < CHAINS && !clock_has(&job->clock, (Epoch){chain, jobs.latest.times[chain]}))
        chain++;
    if (chain == CHAINS)
        chain = turn++ % CHAINS;
    return (Epoch){chain, ++jobs.latest.times[chain]};
}

static bool runs_on_host(const Action *action)
{
    return action->kind == ACTION_HOST || action->kind == ACTION_CALLBACK || action->kind == ACTION_CONDITIONAL ||
           action->kind == ACTION_WORDS;
}

static bool is_patient(const Action *action)
{
    return runs_on_host(action) || (action->kind == ACTION_TASK && action->task.blocks);
}

/* A host function, or a write of a word, may tell the host that its stream has come this far. */
void job_start(Job *job, const Action *action)
{
    pthread_mutex_lock(&jobs.lock);
    job->action = action;
    if (job->follows_parent)
        clock_join(&job->clock, &job->parent->offspring);
    if (job->party.actor)
        job->epoch = next_epoch(job);
    if (runs_on_host(action))
        clock_join(&host_clock, &job->clock);
    pthread_mutex_unlock(&jobs.lock);
    jobs.others += action->kind != ACTION_KERNEL;
    if (is_patient(action))
        job_stall(job);
}

static void note_in_queue(Queue *queue, const Clock *clock)
{
    Queue *legacy = queue->set->legacy;
    QueueClocks *own = queue->tool = queue->tool ?: calloc(1, sizeof *own);
    QueueClocks *set = legacy ? legacy->tool = legacy->tool ?: calloc(1, sizeof *set) : NULL;
    if (own)
        clock_join(&own->own, clock);
    if (set)
        clock_join(&set->all, clock);
    if (set && queue->kind != QUEUE_NON_BLOCKING)
        clock_join(&set->blocking, clock);
}

/* What waits on the host may have waited for anything that the host knows of, and a wait for a word for any job. */
void job_finish(Job *job, const Action *action, Queue *queue)
{
    pthread_mutex_lock(&jobs.lock);
    clock_add(&job->clock, job->epoch);
    clock_join(&job->clock, &job->offspring);
    if (runs_on_host(action))
        clock_join(&job->clock, &host_clock);
    if (action->kind == ACTION_WORDS)
        clock_join(&job->clock, &jobs.latest);
    clock_join(&jobs.finished, &job->clock);
    for (size_t i = 0; i < job->followers.count; i++) {
        clock_join(&job->followers.items[i]->clock, &job->clock);
        knowledge_learn(&job->followers.items[i]->inherited, job->parent ? job->inherited : NULL);
    }
    vector_free(&job->followers);
    if (job->parent)
        clock_join(&job->parent->offspring, &job->clock);
    if (queue)
        note_in_queue(queue, &job->clock);
    job->has_finished = true;
    pthread_mutex_unlock(&jobs.lock);
    jobs.patient -= job->is_stalled;
    jobs.others -= action->kind != ACTION_KERNEL;
    jobs.pending -= !job->parent;
}

void job_hears(Job *job, const Epoch *from)
{
    pthread_mutex_lock(&jobs.lock);
    clock_join(&job->clock, &jobs.finished);
    clock_join(&job->clock, &host_clock);
    if (from)
        clock_add(&job->clock, *from);
    pthread_mutex_unlock(&jobs.lock);
}

void job_tells_host(const Job *job)
{
    if (clock_has(&host_clock, job->epoch))
        return;
    pthread_mutex_lock(&jobs.lock);
    clock_join(&host_clock, &job->clock);
    clock_add(&host_clock, job->epoch);
    pthread_mutex_unlock(&jobs.lock);
}

/* ---- Waiting ---- */

void job_awaits(void) { jobs.waiters++; }

/* A GPU's driver returns from such a copy once it has staged the source, however long the copy itself takes. */
static bool waits_only_for_source(const Action *action)
{
    return action->kind == ACTION_COPY && action->is_asynchronous && action->source == IN_PAGEABLE &&
           action->target == IN_DEVICE;
}

void job_awaited(const Work *work, const Queue *queue, const QueueSet *set)
{
    pthread_mutex_lock(&jobs.lock);
    if (work && work->tool && !waits_only_for_source(&work->action))
        clock_join(&host_clock, &((const Job *)work->tool)->clock);
    if (queue)
        clock_join(&host_clock, queue->kind == QUEUE_LEGACY ? &clocks_of(queue)->blocking : &clocks_of(queue)->own);
    if (set)
        clock_join(&host_clock, &clocks_of(set->legacy)->all);
    pthread_mutex_unlock(&jobs.lock);
    jobs.waiters--;
}

void job_stall(Job *job)
{
    if (job->is_stalled || atomic_exchange(&job->is_stalled, true))
        return;
    jobs.patient++;
    workers_notify();
}

static bool has_caught_up(UNUSED void *nothing) { return !jobs.pending || jobs.patient; }

void jobs_catch_up(void) { workers_wait(has_caught_up, NULL); }
bool jobs_are_idle(void) { return !jobs.pending; }
unsigned jobs_count_waiters(void) { return jobs.others ? 0 : jobs.waiters; }

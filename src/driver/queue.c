#include "driver/queue.h"

#include "driver/observer.h"
#include "driver/run.h"

/* An issuer waits for the work that it issued between one and two of these ago. A GPU's queue holds about as many. */
enum { BACKLOG = 1024 };

struct Edge {
    Work *follower;
    Edge *next;
};

/* Held only briefly, so a thread that finds it taken does better to spin than to sleep. */
static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

/* Records are recycled and not freed, as one thread usually makes them and another finishes them. */
static struct {
    Work *works;
    Edge *edges;
    size_t work_count, edge_count;
} spare;

static void recycle_work(Work *work)
{
    work->next = spare.works;
    spare.works = work;
    spare.work_count++;
}

static void recycle_edge(Edge *edge)
{
    edge->next = spare.edges;
    spare.edges = edge;
    spare.edge_count++;
}

static bool stock_up(size_t works, size_t edges)
{
    for (Work *work; spare.work_count < works && (work = malloc(sizeof *work));)
        recycle_work(work);
    for (Edge *edge; spare.edge_count < edges && (edge = malloc(sizeof *edge));)
        recycle_edge(edge);
    return spare.work_count >= works && spare.edge_count >= edges;
}

static Work *hold(Work *work)
{
    if (work)
        work->uses++;
    return work;
}

static void let_go(Work *work)
{
    if (!work || --work->uses)
        return;
    OBSERVE(forgotten, work);
    recycle_work(work);
}

static Queue *queue_of(Link *link) { return CONTAINER_OF(link, Queue, busy); }

/* ---- Queues ---- */

Queue *queue_new(QueueSet *set, QueueKind kind, uint64_t stream_id)
{
    Queue *queue = malloc(sizeof *queue);
    if (queue)
        *queue = (Queue){.set = set, .kind = kind, .stream_id = stream_id};
    if (kind == QUEUE_LEGACY)
        set->legacy = queue;
    return queue;
}

static void free_queue(Queue *queue)
{
    free(queue->tool);
    free(queue);
}

static void become_idle(Queue *queue)
{
    queue->last = NULL;
    list_remove(&queue->busy);
    queue->set->busy_count--;
    issue_keep(&queue->milestone, NULL);
    queue->since_milestone = 0;
    if (queue->is_closed)
        free_queue(queue);
}

void queue_close(Queue *queue)
{
    pthread_mutex_lock(&lock);
    queue->is_closed = true;
    if (!queue->last)
        free_queue(queue);
    pthread_mutex_unlock(&lock);
}

/* Whether new work in `queue` follows what is in `other`, a queue of its set. */
static bool follows(const Queue *queue, const Queue *other)
{
    if (queue == other)
        return true;
    return queue->kind != QUEUE_NON_BLOCKING && other->kind != QUEUE_NON_BLOCKING &&
           (queue->kind == QUEUE_LEGACY || other->kind == QUEUE_LEGACY);
}

/* ---- Running ---- */

static void stop_waiting(Work *work, Work **ready)
{
    if (--work->waits == 0) {
        work->next = *ready;
        *ready = work;
    }
}

/* Marks the work done, and adds what that makes ready to the list. */
static void retire(Work *work, Work **ready)
{
    OBSERVE(finished, work);
    action_drop(&work->action);
    pthread_mutex_lock(&lock);
    for (Edge *edge = work->followers, *next; edge; edge = next) {
        next = edge->next;
        stop_waiting(edge->follower, ready);
        recycle_edge(edge);
    }
    if (work->queue && work->queue->last == work)
        become_idle(work->queue);
    atomic_store_explicit(&work->is_done, true, memory_order_release);
    let_go(work);
    pthread_mutex_unlock(&lock);
    workers_notify();
}

static void start_all(Work *ready)
{
    while (ready) {
        Work *work = ready;
        ready = work->next;
        OBSERVE(started, work);
        if (run_work(work))
            retire(work, &ready);
    }
}

void work_finish(Work *work)
{
    Work *ready = NULL;
    retire(work, &ready);
    start_all(ready);
}

/* ---- Issuing ---- */

CUresult issue_begin(Issue *issue, Queue *queue, size_t works, size_t edges)
{
    *issue = (Issue){.queue = queue};
    pthread_mutex_lock(&lock);
    if (stock_up(works, edges + (queue ? queue->set->busy_count + 1 : 0)))
        return CUDA_SUCCESS;
    pthread_mutex_unlock(&lock);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

Work *issue_work(Issue *issue, const Action *action)
{
    Work *work = spare.works;
    spare.works = work->next;
    spare.work_count--;
    memcpy(&work->action, action, offsetof(Action, small) + (action->large ? 0 : action->size));
    work->stream_id = issue->queue ? issue->queue->stream_id : 0;
    atomic_init(&work->is_done, false);
    work->uses = work->waits = 1;
    work->queue = NULL;
    work->followers = NULL;
    work->tool = NULL;
    issue->count++;
    OBSERVE(issued, work, issue->queue ? issue->queue->kind : QUEUE_NON_BLOCKING);
    return work;
}

void issue_commit(Issue *issue, Work *work) { stop_waiting(work, &issue->ready); }

void issue_order(Work *before, Work *after)
{
    if (before)
        OBSERVE(ordered, before, after);
    if (!before || before->is_done)
        return;
    Edge *edge = spare.edges;
    spare.edges = edge->next;
    spare.edge_count--;
    *edge = (Edge){after, before->followers};
    before->followers = edge;
    after->waits++;
}

void issue_follow_queue(Issue *issue, Work *work)
{
    const Queue *queue = issue->queue;
    OBSERVE(queued, work, queue, false);
    issue_order(queue->set->gate, work);
    if (queue->kind == QUEUE_LEGACY) {
        for (Link *link = queue->set->busy; link; link = link->next)
            if (follows(queue, queue_of(link)))
                issue_order(queue_of(link)->last, work);
        return;
    }
    issue_order(queue->last, work);
    if (follows(queue, queue->set->legacy))
        issue_order(queue->set->legacy->last, work);
}

void issue_follow_set(Issue *issue, Work *work)
{
    OBSERVE(queued, work, issue->queue, true);
    for (Link *link = issue->queue->set->busy; link; link = link->next)
        issue_order(queue_of(link)->last, work);
}

void issue_close_queue(Issue *issue, Work *work)
{
    Queue *queue = issue->queue;
    if (!queue->last) {
        list_add(&queue->set->busy, &queue->busy);
        queue->set->busy_count++;
    }
    queue->last = work;
    work->queue = queue;
}

void issue_keep(Work **slot, Work *work)
{
    hold(work);
    let_go(*slot);
    *slot = work;
}

static bool is_done(void *work) { return atomic_load_explicit(&((Work *)work)->is_done, memory_order_acquire); }

void issue_end(Issue *issue)
{
    Queue *queue = issue->queue;
    Work *overdue = NULL;
    if (queue && queue->last && (queue->since_milestone += issue->count) >= BACKLOG) {
        overdue = queue->milestone;
        queue->milestone = hold(queue->last);
        queue->since_milestone = 0;
    }
    pthread_mutex_unlock(&lock);
    start_all(issue->ready);
    if (overdue) {
        workers_wait(is_done, overdue);
        work_release(overdue);
    }
    OBSERVE(submitted);
}

/* ---- Waiting ---- */

bool queue_is_idle(Queue *queue)
{
    pthread_mutex_lock(&lock);
    Link *link = queue->set->busy;
    while (link && !follows(queue, queue_of(link)))
        link = link->next;
    pthread_mutex_unlock(&lock);
    return !link;
}

bool queue_is_done(Queue *queue)
{
    if (queue->kind == QUEUE_LEGACY)
        return queue_is_idle(queue);
    pthread_mutex_lock(&lock);
    bool done = !queue->last;
    pthread_mutex_unlock(&lock);
    return done;
}

/* Waits for the set's queues that `queue` follows, or for all if that is NULL. It notes their last works first, so that
 * other threads cannot prolong the wait. Without memory for that, it takes them a few at a time. */
static void wait_for_queues(const QueueSet *set, const Queue *queue)
{
    for (bool more = true; more;) {
        Work *few[16];
        pthread_mutex_lock(&lock);
        Work **many = set->busy_count > COUNT_OF(few) ? calloc(set->busy_count, sizeof(Work *)) : NULL;
        Work **works = many ? many : few;
        size_t count = 0;
        Link *link = set->busy;
        for (; link && (many || count < COUNT_OF(few)); link = link->next)
            if (!queue || follows(queue, queue_of(link)))
                works[count++] = hold(queue_of(link)->last);
        more = link && count;
        pthread_mutex_unlock(&lock);

        for (size_t i = 0; i < count; i++) {
            workers_wait(is_done, works[i]);
            work_release(works[i]);
        }
        free(many);
    }
}

void queue_wait(Queue *queue)
{
    OBSERVE(awaits);
    if (queue->kind == QUEUE_LEGACY) {
        wait_for_queues(queue->set, queue);
    } else {
        Work *last = work_retain(&queue->last);
        if (last)
            workers_wait(is_done, last);
        work_release(last);
    }
    OBSERVE(awaited, NULL, queue, NULL);
}

void queue_wait_all(QueueSet *set)
{
    OBSERVE(awaits);
    wait_for_queues(set, NULL);
    OBSERVE(awaited, NULL, NULL, set);
}

void work_wait(Work *work)
{
    OBSERVE(awaits);
    if (!is_done(work))
        workers_wait(is_done, work);
    OBSERVE(awaited, work, NULL, NULL);
}

Work *work_retain(Work *const *slot)
{
    pthread_mutex_lock(&lock);
    Work *work = hold(*slot);
    pthread_mutex_unlock(&lock);
    return work;
}

void work_release(Work *work)
{
    if (!work)
        return;
    pthread_mutex_lock(&lock);
    let_go(work);
    pthread_mutex_unlock(&lock);
}

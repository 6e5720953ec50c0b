/* Who runs strands, and who sleeps.
 *
 * For N workers there are N - 1 regular threads and one seat. The seat is meant for a thread that synchronises: it then
 * sees its work end without being woken, and the running threads never outnumber the cores. If there is work for the
 * seat and nobody has come for a while, a stand-in thread takes it. Threads start when they are first called for. */
#include "cpu/workers.h"

#include "cpu/host.h"
#include "cpu/signals.h"
#include "cpu/strand.h"

#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

enum {
    MAX_WORKERS = 1024,
    THREAD_STACK_SIZE = 1 << 20, /* For `done` and the application's thread-local data; items run on fibers. */
    MAX_WAKES = 8,               /* By one caller. Those woken wake the rest. */
    SPIN_NANOSECONDS = 100000,   /* A few times what it costs to be woken. */
    UNSEATED_SPIN_NANOSECONDS = 3000,
    STAND_IN_NANOSECONDS = 300000,
};

typedef enum { STAND_IN_UNBORN, STAND_IN_ASLEEP, STAND_IN_AWAKE, STAND_IN_CALLED } StandIn;

/* A thread that sleeps in workers_wait. */
typedef struct Sleeper {
    bool (*ready)(void *argument);
    void *argument;
    sem_t woken;
    struct Sleeper *next;
} Sleeper;

static struct {
    _Atomic unsigned count;
    _Atomic bool started;
    bool lost;
    pthread_key_t runner;
} pool;

static struct {
    _Alignas(CACHE_LINE) _Atomic int searching; /* Spinning, or woken and on their way. */
    _Atomic unsigned sleeping, born;
    sem_t woken;
} regulars;

static struct {
    _Alignas(CACHE_LINE) _Atomic unsigned visits; /* Odd while it is taken. */
    _Atomic StandIn stand_in;
    sem_t stand_in_woken;
    Runner runner;
} seat;

static struct {
    _Alignas(CACHE_LINE) Sleeper *_Atomic first;
    pthread_mutex_t lock;
} sleepers = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Atomic bool prefers_one;

void workers_prefer_one(void) { prefers_one = true; }

static void count_workers(void)
{
    pool.count = (unsigned)host_setting("HEDDLE_THREADS", MAX_WORKERS, prefers_one ? 1 : host_cores());
}

unsigned workers_count(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!pool.count)
        pthread_once(&once, count_workers);
    return pool.count;
}

bool workers_lost(void) { return pool.lost; }
Runner *workers_runner(void) { return pool.started ? pthread_getspecific(pool.runner) : NULL; }

static void lose_pool(void) { pool.lost = true; }

static void start_pool(void)
{
    workers_count();
    pthread_key_create(&pool.runner, NULL);
    sem_init(&regulars.woken, 0, 0);
    sem_init(&seat.stand_in_woken, 0, 0);
    pthread_atfork(NULL, NULL, lose_pool);
    pool.started = true;
}

static void sleep_on(sem_t *semaphore)
{
    while (sem_wait(semaphore)) {
    }
}

static void become(Runner *runner)
{
    pthread_setspecific(pool.runner, runner);
    if (runner)
        signals_prepare_thread();
}

/* Spins until there is work or `ready`, if given, is true. False if the time ran out first. */
static bool spin(bool for_work, bool (*ready)(void *), void *argument, uint64_t nanoseconds)
{
    uint64_t deadline = 0;
    for (unsigned turn = 1; !(for_work && strands_available()) && !(ready && ready(argument)); turn++) {
        host_pause();
        if (turn % 32)
            continue;
        uint64_t now = host_nanoseconds();
        if (!deadline)
            deadline = now + nanoseconds;
        else if (now > deadline)
            return false;
        if (turn % 256 == 0)
            sched_yield(); /* The thread that we wait for may want this core. */
    }
    return true;
}

/* Counts one sleeping regular as searching. */
static bool enlist_sleeper(void)
{
    for (unsigned sleeping = regulars.sleeping; sleeping;)
        if (atomic_compare_exchange_weak(&regulars.sleeping, &sleeping, sleeping - 1)) {
            regulars.searching++;
            return true;
        }
    return false;
}

static void *regular_main(void *number)
{
    Runner runner = {.number = (unsigned)(uintptr_t)number};
    pthread_setname_np(pthread_self(), "heddle-worker");
    become(&runner);
    for (;;) {
        bool found = spin(true, NULL, NULL, SPIN_NANOSECONDS);
        regulars.searching--;
        if (found) {
            while (strands_run_one(&runner)) {
            }
            regulars.searching++;
            continue;
        }
        regulars.sleeping++;
        if (!strands_available() || !enlist_sleeper())
            sleep_on(&regulars.woken);
    }
    return NULL;
}

static bool wake_regular(void)
{
    if (enlist_sleeper())
        return !sem_post(&regulars.woken);
    for (unsigned born = regulars.born; born + 1 < pool.count;)
        if (atomic_compare_exchange_weak(&regulars.born, &born, born + 1)) {
            regulars.searching++;
            if (host_start_thread(regular_main, (void *)(uintptr_t)(born + 1), THREAD_STACK_SIZE))
                return true;
            regulars.searching--;
            break;
        }
    return false;
}

/* Takes the seat if it has stayed empty since `visits` was read. */
static bool take_seat(unsigned visits)
{
    return visits % 2 == 0 && atomic_compare_exchange_strong(&seat.visits, &visits, visits + 1);
}

/* Runs strands until `leave` is true, or there have been none for a while. */
static void serve_in_seat(bool (*leave)(void *), void *argument)
{
    seat.runner.leave = leave;
    seat.runner.argument = argument;
    become(&seat.runner);
    while (spin(true, leave, argument, SPIN_NANOSECONDS) && !leave(argument))
        strands_run_one(&seat.runner);
    become(NULL);
    seat.visits++;
    if (strands_available())
        workers_call(pool.count);
}

static bool all_done(void *unused) { return (void)unused, !strands_busy(); }

static void *stand_in_main(void *unused)
{
    pthread_setname_np(pthread_self(), "heddle-worker");
    for (;;) {
        seat.stand_in = STAND_IN_AWAKE;
        unsigned visits = seat.visits;
        host_sleep(STAND_IN_NANOSECONDS);
        if (strands_available() && take_seat(visits))
            serve_in_seat(all_done, NULL);
        /* Whoever leaves the seat while there is work calls again. */
        StandIn awake = STAND_IN_AWAKE;
        bool needed = strands_available() && seat.visits % 2 == 0;
        if (!needed && atomic_compare_exchange_strong(&seat.stand_in, &awake, STAND_IN_ASLEEP))
            sleep_on(&seat.stand_in_woken);
    }
    return unused;
}

static void call_stand_in(void)
{
    if (seat.stand_in == STAND_IN_CALLED)
        return;
    StandIn was = atomic_exchange(&seat.stand_in, STAND_IN_CALLED);
    if (was == STAND_IN_ASLEEP)
        sem_post(&seat.stand_in_woken);
    else if (was == STAND_IN_UNBORN && !host_start_thread(stand_in_main, NULL, THREAD_STACK_SIZE))
        seat.stand_in = STAND_IN_UNBORN;
}

/* Wakes the sleepers that are ready, and with `one_more` the first of the others. */
static void wake_sleepers(bool one_more)
{
    pthread_mutex_lock(&sleepers.lock);
    Sleeper *staying = NULL;
    for (Sleeper *sleeper = sleepers.first, *next; sleeper; sleeper = next) {
        next = sleeper->next;
        bool ready = sleeper->ready(sleeper->argument);
        if (ready || one_more) {
            one_more = one_more && ready;
            sem_post(&sleeper->woken);
        } else {
            sleeper->next = staying;
            staying = sleeper;
        }
    }
    sleepers.first = staying;
    pthread_mutex_unlock(&sleepers.lock);
}

void workers_call(uint64_t wanted)
{
    int lacking = (int)MIN(wanted, MAX_WAKES) - regulars.searching;
    while (lacking > 0 && wake_regular())
        lacking--;
    if (lacking <= 0 || seat.visits % 2)
        return;
    if (sleepers.first)
        wake_sleepers(true);
    call_stand_in();
}

void workers_submit(Task *task)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!pool.started)
        pthread_once(&once, start_pool);
    if (!pool.lost)
        strands_add_task(task);
}

void workers_notify(void)
{
    static _Thread_local _Atomic int fence; /* ThreadSanitizer refuses a real one. */
    atomic_fetch_add(&fence, 1);
    if (sleepers.first)
        wake_sleepers(false);
}

static void sleep_until_called(bool (*ready)(void *), void *argument)
{
    Sleeper sleeper = {.ready = ready, .argument = argument};
    sem_init(&sleeper.woken, 0, 0);
    pthread_mutex_lock(&sleepers.lock);
    sleeper.next = sleepers.first;
    sleepers.first = &sleeper;
    bool needless = ready(argument) || (strands_available() && seat.visits % 2 == 0);
    if (needless)
        sleepers.first = sleeper.next;
    pthread_mutex_unlock(&sleepers.lock);
    if (!needless)
        sleep_on(&sleeper.woken);
    sem_destroy(&sleeper.woken);
}

/* A thread that is already running strands cannot sleep, as it may be the only one. */
static void help_from_within(Runner *runner)
{
    if (!(runner->running ? strand_yield(runner->running, true) : strands_run_one(runner)))
        sched_yield();
}

void workers_wait(bool (*ready)(void *argument), void *argument)
{
    while (!ready(argument) && !pool.lost) {
        Runner *runner = workers_runner();
        if (runner) {
            help_from_within(runner);
            continue;
        }
        if (pool.started && take_seat(seat.visits))
            serve_in_seat(ready, argument);
        else
            spin(false, ready, argument, UNSEATED_SPIN_NANOSECONDS);
        if (!ready(argument))
            sleep_until_called(ready, argument);
    }
}

/* The caller's task has no room for a flag, so it runs inside this one. */
typedef struct {
    Task task;
    Task *inner;
    _Atomic bool finished;
} Awaited;

static void run_inner(Task *task, Share *share)
{
    Task *inner = CONTAINER_OF(task, Awaited, task)->inner;
    inner->run(inner, share);
}

static void mark_finished(Task *task)
{
    CONTAINER_OF(task, Awaited, task)->finished = true;
    workers_notify();
}

static bool is_finished(void *awaited) { return ((Awaited *)awaited)->finished; }

void workers_run(Task *task)
{
    Awaited awaited = {{task->count, run_inner, mark_finished, task->resident, NULL}, task, false};
    workers_submit(&awaited.task);
    workers_wait(is_finished, &awaited);
}

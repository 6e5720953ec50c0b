/* The pool: every item runs once, whoever waits, and items that wait for others do not hold them up. */
#include "cpu/host.h"
#include "cpu/strand.h"
#include "random.h"
#include "unit.h"

#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Job Job;
struct Job {
    Task task;
    void (*item)(Job *job, Share *share, uint64_t index);
    _Atomic uint64_t sum, begun;
    _Atomic int ends;
    Job *other;
};

static void run_items(Task *task, Share *share)
{
    Job *job = (Job *)task;
    for (uint64_t index; share_next(share, &index);) {
        job->begun++;
        if (job->item)
            job->item(job, share, index);
        job->sum += index * index + 1;
    }
}

static void end(Task *task)
{
    ((Job *)task)->ends++;
    workers_notify();
}

static bool has_ended(void *job) { return ((Job *)job)->ends; }

static void start(Job *job, uint64_t count)
{
    job->task.count = count, job->task.run = run_items, job->task.done = end;
    workers_submit(&job->task);
}

static bool finish(Job *job)
{
    workers_wait(has_ended, job);
    uint64_t n = job->task.count;
    return job->ends == 1 && job->sum == (n - 1) * n * (2 * n - 1) / 6 + n;
}

static void *submit_many(void *seed_as_pointer)
{
    uint64_t seed = (uintptr_t)seed_as_pointer;
    bool right = true;
    for (int round = 0; round < 100; round++) {
        Job jobs[100] = {0};
        size_t count = 1 + random_below(&seed, round % 4 ? 2 : COUNT_OF(jobs));
        for (size_t i = 0; i < count; i++)
            start(&jobs[i], random_below(&seed, UINT64_C(1) << random_below(&seed, 12)));
        host_sleep(round % 8 ? 0 : (long)random_below(&seed, 500000));
        for (size_t i = 0; i < count; i++)
            right &= finish(&jobs[i]);
    }
    return right ? seed_as_pointer : NULL;
}

static void every_item_runs_once(void **state)
{
    (void)state;
    pthread_t threads[4];
    for (uintptr_t i = 0; i < COUNT_OF(threads); i++)
        pthread_create(&threads[i], NULL, submit_many, (void *)(i + 1));
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *right;
        pthread_join(threads[i], &right);
        assert_non_null(right);
    }
}

static void tasks_run_while_nobody_waits(void **state)
{
    (void)state;
    for (int round = 0; round < 50; round++) {
        Job job = {0};
        start(&job, 10);
        while (!job.ends)
            host_sleep(50000L * (round % 20));
        assert_true(finish(&job));
    }
}

static void wait_for_all_of_other(Job *job, Share *share, uint64_t index)
{
    while (index >= 20 && job->other->begun < 200)
        strand_yield(strand_of(share), true);
}

static void items_may_wait_for_later_ones_and_for_other_tasks(void **state)
{
    (void)state;
    Job alone = {.item = wait_for_all_of_other, .other = &alone, .task.resident = 200};
    start(&alone, 200);
    assert_true(finish(&alone));

    Job second, first = {.item = wait_for_all_of_other, .other = &second, .task.resident = 200};
    second = (Job){.item = wait_for_all_of_other, .other = &first, .task.resident = 200};
    start(&first, 200);
    start(&second, 200);
    assert_true(finish(&first) && finish(&second));
}

/* The host itself lets the first task go, so it must not get stuck in it while it waits for the second. */
static void a_waiting_thread_leaves_an_item_that_waits(void **state)
{
    (void)state;
    Job gate = {0}, held = {.item = wait_for_all_of_other, .other = &gate, .task.resident = 100}, quick = {0};
    start(&held, 40);
    start(&quick, 1000);
    assert_true(finish(&quick));
    gate.begun = 200;
    assert_true(finish(&held));
}

static _Atomic unsigned running, most_running, wrong_environments;

static void observe(Job *job, Share *share, uint64_t index)
{
    (void)job, (void)share, (void)index;
    volatile char large[4 << 20];
    large[0] = 1;
    unsigned now = ++running;
    for (unsigned most = most_running; now > most && !atomic_compare_exchange_weak(&most_running, &most, now);) {
    }
    volatile float one = large[0], tiny = 1e-20f;
    wrong_environments += one + tiny != one;
    host_sleep(200000);
    running--;
}

static void *run_observed(void *right)
{
    fesetround(FE_UPWARD);
    Job job = {.item = observe};
    start(&job, 100);
    return finish(&job) && fegetround() == FE_UPWARD ? right : NULL;
}

static void items_get_their_own_stack_and_environment_and_no_more_threads(void **state)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 128 << 10);
    pthread_t threads[3];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], &small, run_observed, state), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *right;
        pthread_join(threads[i], &right);
        assert_non_null(right);
    }
    assert_int_equal(wrong_environments, 0);
    assert_in_range(most_running, 1, workers_count());
}

static void a_forked_child_knows_that_it_has_no_workers(void **state)
{
    (void)state;
    pid_t child = fork();
    if (!child)
        _exit(!workers_lost());
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_false(workers_lost());
}

int main(void)
{
    alarm(120); /* A lost wake-up would hang. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once),
        cmocka_unit_test(tasks_run_while_nobody_waits),
        cmocka_unit_test(items_may_wait_for_later_ones_and_for_other_tasks),
        cmocka_unit_test(a_waiting_thread_leaves_an_item_that_waits),
        cmocka_unit_test(items_get_their_own_stack_and_environment_and_no_more_threads),
        cmocka_unit_test(a_forked_child_knows_that_it_has_no_workers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

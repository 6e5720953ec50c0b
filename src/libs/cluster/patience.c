#include "libs/cluster/patience.h"

#include "base/diag.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <time.h>

static const double YIELD_UNTIL = 500e-6, SLEEP_SHARE = 1.0 / 16, LONGEST_SLEEP = 2e-3, WARN_AFTER = 20;
static double limit = 300;

void patience_note(Patience *patience)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (patience->start == 0)
        patience->start = now;
    patience->elapsed = now - patience->start;
}

void patience_pause(Patience *patience)
{
    patience_note(patience);
    double sleep = MIN(patience->elapsed * SLEEP_SHARE, LONGEST_SLEEP);
    if (patience->elapsed < YIELD_UNTIL)
        sched_yield();
    else
        nanosleep(&(struct timespec){.tv_nsec = (long)(sleep * 1e9)}, NULL);
}

bool patience_should_warn(Patience *patience)
{
    if (patience->has_warned || patience->elapsed < WARN_AFTER)
        return false;
    return patience->has_warned = true;
}

static void read_limit(void)
{
    const char *text = getenv("HEDDLE_RANK_TIMEOUT");
    char *end;
    double seconds = text ? strtod(text, &end) : limit;
    if (text && (end == text || *end || !(seconds >= 0)))
        diag_say("HEDDLE_RANK_TIMEOUT is '%s', not a number of seconds; using %g", text, limit);
    else
        limit = seconds;
}

bool patience_is_over(const Patience *patience)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_limit);
    return limit > 0 && patience->elapsed > limit;
}

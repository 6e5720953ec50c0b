#include "base/map.h"
#include "cpu/host.h"
#include "prof/record/record.h"
#include "tool/kernel.h"

#include <pthread.h>
#include <unistd.h>

/* These bound a report. The limit for one name keeps a long loop from crowding out what comes after it. */
enum { MOST_SPANS = 20000, MOST_SPANS_OF_ONE = 2000, MOST_NAMES = 4096 };

static struct {
    pthread_mutex_t lock;
    enum { JOURNAL_UNTRIED, JOURNAL_OPEN, JOURNAL_FAILED } journal;
    Arena arena;
    Map activities[ACTIVITY_KIND_COUNT];
    uint32_t names;
    _Atomic uint32_t spans;
} timeline = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void start_afresh(void) { timeline = (__typeof__(timeline)){.lock = PTHREAD_MUTEX_INITIALIZER}; }
static void prepare_for_forks(void) { pthread_atfork(NULL, NULL, start_afresh); }

bool timeline_open(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_for_forks);
    pthread_mutex_lock(&timeline.lock);
    if (timeline.journal == JOURNAL_UNTRIED)
        timeline.journal = journal_open() ? JOURNAL_OPEN : JOURNAL_FAILED;
    pthread_mutex_unlock(&timeline.lock);
    return timeline.journal == JOURNAL_OPEN;
}

static ActivityRecord *add_activity(ActivityKind kind, const char *name, bool is_symbol)
{
    size_t length = strlen(name);
    const char *key = arena_copy(&timeline.arena, name, length);
    ActivityRecord *activity = key ? journal_add(RECORD_ACTIVITY, sizeof *activity) : NULL;
    if (!activity)
        return NULL;
    activity->kind = kind;
    if (is_symbol)
        activity->kernel = journal_ref(journal_add_kernel(name, NULL));
    else
        activity->name = journal_add_string(name);
    timeline.names += !is_symbol;
    map_put_bytes(&timeline.arena, &timeline.activities[kind], key, length, activity);
    return activity;
}

static ActivityRecord *activity_for(ActivityKind kind, const char *name, bool is_symbol)
{
    pthread_mutex_lock(&timeline.lock);
    ActivityRecord *activity = map_get_bytes(&timeline.activities[kind], name, strlen(name));
    if (!activity && !is_symbol && timeline.names >= MOST_NAMES) {
        name = "(further names)";
        activity = map_get_bytes(&timeline.activities[kind], name, strlen(name));
    }
    if (!activity)
        activity = add_activity(kind, name, is_symbol);
    pthread_mutex_unlock(&timeline.lock);
    return activity;
}

ActivityRecord *timeline_activity(ActivityKind kind, const char *name) { return activity_for(kind, name, false); }

ActivityRecord *timeline_kernel_activity(ActivityKind kind, const char *symbol)
{
    return activity_for(kind, symbol, true);
}

ActivityRecord *timeline_copy_activity(bool from_host, bool to_host)
{
    static const char *const names[2][2] = {{"device to device", "device to host"}, {"host to device", "host to host"}};
    return timeline_activity(ACTIVITY_COPY, names[from_host][to_host]);
}

void timeline_add(ActivityRecord *activity, SpanRecord span)
{
    if (!activity)
        return;
    activity->count++;
    activity->nanoseconds += span.end - span.start;
    activity->bytes += span.bytes;
    if (activity->spans >= MOST_SPANS_OF_ONE || timeline.spans >= MOST_SPANS)
        return;
    activity->spans++;
    timeline.spans++;
    span.activity = journal_ref(activity);
    SpanRecord *record = journal_add(RECORD_SPAN, sizeof *record);
    if (record)
        *record = span;
}

void timeline_add_own(ActivityRecord *activity, uint64_t start)
{
    timeline_add(activity, (SpanRecord){.track = (uint64_t)gettid(), .start = start, .end = host_nanoseconds()});
}

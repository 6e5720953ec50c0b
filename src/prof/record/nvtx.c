/* NVTX's ranges and marks. The command names libcuda in NVTX_INJECTION64_PATH, and each program or library that uses
 * NVTX then offers its table of handlers here. A handle of a domain or of a string is a copy of its text. */
#include "base/map.h"
#include "cpu/host.h"
#include "prof/record/record.h"

#include <nvtx3/nvToolsExt.h>
#include <stdio.h>
#include <unistd.h>

enum { NAME_SIZE = 256, MOST_PUSHED = 128, MOST_STARTED = 4096 };

typedef const nvtxEventAttributes_t *Event;

typedef struct {
    char text[NAME_SIZE];
} Name;

typedef struct {
    ActivityRecord *activity;
    const char *domain;
    uint64_t start, id;
    pid_t process, thread;
} Range;

static _Thread_local struct {
    Range *ranges; /* Of all domains. */
    int count;     /* Those beyond MOST_PUSHED are only counted. */
} pushed;

static struct {
    pthread_mutex_t lock;
    Arena arena;
    Map strings;
    uint64_t ids;
    Range started[MOST_STARTED]; /* By id. One that outlasts so many others is forgotten. */
} shared = {.lock = PTHREAD_MUTEX_INITIALIZER};

static pthread_key_t ranges_key; /* Frees a thread's. */

/* ---- Names ---- */

static Name narrow(const wchar_t *wide)
{
    Name name = {""};
    for (char *at = name.text; wide && *wide && at + 4 < name.text + NAME_SIZE; wide++) {
        uint32_t code = (uint32_t)*wide <= 0x10ffff ? (uint32_t)*wide : '?';
        int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        *at++ = (char)((more ? 0xff80 >> more : 0) | code >> 6 * more);
        while (more--)
            *at++ = (char)(0x80 | (code >> 6 * more & 0x3f));
    }
    return name;
}

static const char *keep_text(const char *text)
{
    size_t length = strlen(text = text ?: "");
    pthread_mutex_lock(&shared.lock);
    char *kept = map_get_bytes(&shared.strings, text, length);
    if (!kept && (kept = arena_copy(&shared.arena, text, length)))
        map_put_bytes(&shared.arena, &shared.strings, kept, length, kept);
    pthread_mutex_unlock(&shared.lock);
    return kept;
}

static const char *keep_wide(const wchar_t *text) { return keep_text(narrow(text).text); }
static const char *register_text(UNUSED const char *domain, const char *text) { return keep_text(text); }
static const char *register_wide(UNUSED const char *domain, const wchar_t *text) { return keep_wide(text); }

/* ---- Ranges ---- */

static Range begin(const char *domain, Event event)
{
    int type = event ? event->messageType : NVTX_MESSAGE_UNKNOWN;
    Name wide = narrow(type == NVTX_MESSAGE_TYPE_UNICODE ? event->message.unicode : NULL), name;
    bool is_text = (type == NVTX_MESSAGE_TYPE_ASCII || type == NVTX_MESSAGE_TYPE_REGISTERED) && event->message.ascii;
    snprintf(name.text, sizeof name.text, "%.50s%s%.200s", domain ?: "", domain ? ": " : "",
             is_text ? event->message.ascii : wide.text);
    ActivityRecord *activity = timeline_open() ? timeline_activity(ACTIVITY_RANGE, name.text) : NULL;
    return (Range){activity, domain, host_nanoseconds(), .process = getpid(), .thread = gettid()};
}

/* The child of a fork has another journal. */
static void end(const Range *range)
{
    if (range->process == getpid())
        timeline_add(range->activity,
                     (SpanRecord){.track = (uint64_t)range->thread, .start = range->start, .end = host_nanoseconds()});
}

static void mark_in(const char *domain, Event event)
{
    Range range = begin(domain, event);
    end(&range);
}

static nvtxRangeId_t start_in(const char *domain, Event event)
{
    Range range = begin(domain, event);
    pthread_mutex_lock(&shared.lock);
    range.id = ++shared.ids;
    shared.started[range.id % MOST_STARTED] = range;
    pthread_mutex_unlock(&shared.lock);
    return range.id;
}

static void end_in(UNUSED const char *domain, nvtxRangeId_t id)
{
    pthread_mutex_lock(&shared.lock);
    Range range = shared.started[id % MOST_STARTED];
    if (range.id == id)
        shared.started[id % MOST_STARTED] = (Range){0};
    pthread_mutex_unlock(&shared.lock);
    if (range.id == id)
        end(&range);
}

static int depth_in(const char *domain)
{
    int depth = MAX(pushed.count - MOST_PUSHED, 0);
    for (int i = 0; i < MIN(pushed.count, MOST_PUSHED); i++)
        depth += pushed.ranges[i].domain == domain;
    return depth;
}

static int push_in(const char *domain, Event event)
{
    if (!pushed.ranges && (pushed.ranges = malloc(MOST_PUSHED * sizeof(Range))))
        pthread_setspecific(ranges_key, pushed.ranges);
    if (!pushed.ranges)
        return -1;
    int depth = depth_in(domain);
    if (pushed.count < MOST_PUSHED)
        pushed.ranges[pushed.count] = begin(domain, event);
    pushed.count++;
    return depth;
}

static int pop_in(const char *domain)
{
    int at = pushed.count - 1;
    while (at >= 0 && at < MOST_PUSHED && pushed.ranges[at].domain != domain)
        at--;
    if (at < 0)
        return -1;
    pushed.count--;
    if (at < MOST_PUSHED) {
        end(&pushed.ranges[at]);
        memmove(&pushed.ranges[at], &pushed.ranges[at + 1], (size_t)(pushed.count - at) * sizeof(Range));
    }
    return depth_in(domain);
}

static void forget_ranges(void *ranges)
{
    free(ranges);
    pushed.ranges = NULL;
    pushed.count = 0;
}

/* ---- The tables ---- */

#define TEXT_EVENT(type, member) \
    &(nvtxEventAttributes_t){.messageType = NVTX_MESSAGE_TYPE_##type, .message.member = text}

/* The three forms of a call outside any domain. */
#define FORMS(Result, verb, give)                                                                \
    static Result verb##_event(Event event) { give verb##_in(NULL, event); }                     \
    static Result verb##_text(const char *text) { give verb##_event(TEXT_EVENT(ASCII, ascii)); } \
    static Result verb##_wide(const wchar_t *text) { give verb##_event(TEXT_EVENT(UNICODE, unicode)); }
FORMS(void, mark, )
FORMS(nvtxRangeId_t, start, return)
FORMS(int, push, return)

static void end_started(nvtxRangeId_t id) { end_in(NULL, id); }
static int pop(void) { return pop_in(NULL); }

static bool fill(const NvtxExportTableCallbacks *callbacks, NvtxCallbackModule module, void *const *handlers,
                 size_t count)
{
    NvtxFunctionTable table;
    unsigned size;
    if (!callbacks->GetModuleFunctionTable(module, &table, &size))
        return false;
    for (size_t i = 0; i < MIN(count, size); i++)
        if (handlers[i])
            *table[i] = (NvtxFunctionPointer)handlers[i];
    return true;
}

static void make_key(void) { pthread_key_create(&ranges_key, forget_ranges); }

bool prof_take_nvtx(NvtxGetExportTableFunc_t get_table)
{
    /* By NVTX's numbers. */
    static void *const core[] = {NULL,       mark_event,  mark_text,  mark_wide, start_event, start_text,
                                 start_wide, end_started, push_event, push_text, push_wide,   pop};
    static void *const domains[] = {NULL,          mark_in,   start_in, end_in, push_in, pop_in, [10] = register_text,
                                    register_wide, keep_text, keep_wide};
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *tool = getenv(TOOL_VARIABLE);
    if (!tool || strcmp(tool, "prof") != 0)
        return false;
    pthread_once(&once, make_key);
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    return fill(callbacks, NVTX_CB_MODULE_CORE, core, COUNT_OF(core)) &&
           fill(callbacks, NVTX_CB_MODULE_CORE2, domains, COUNT_OF(domains));
}

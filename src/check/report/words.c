/* What a report says about each problem. */
#include "check/report/report.h"

#include "cpu/report.h"
#include "ptx/ptx.h"
#include "tool/kernel.h"

#include <inttypes.h>
#include <string.h>

#define X(id, name, meaning) name,
const char *const kind_names[KIND_COUNT] = {KINDS(X)};
#undef X
#define X(id, name, meaning) meaning,
const char *const kind_meanings[KIND_COUNT] = {KINDS(X)};
#undef X

/* In a message, {access} stands for what the first party does, {memory} for the target, and {mask} and {number} for the
 * detail. A problem with no cure here gets one that fits its case. */
static const struct {
    Kind kind;
    const char *message, *cure;
} problems[PROBLEM_COUNT] = {
    [PROBLEM_OUT_OF_BOUNDS] = {KIND_OUT_OF_BOUNDS, "{access} outside {memory}", NULL},
    [PROBLEM_WILD_POINTER] = {KIND_OUT_OF_BOUNDS, "{access} through a pointer to no memory at all",
                              "Check that the pointer has been set, and that its cudaMalloc succeeded."},
    [PROBLEM_MISALIGNED] = {KIND_MISALIGNED, "an access to {memory} needs an address that is a multiple of {number}",
                            "Cast to a wider type only where the offset is a multiple of its size: pad the rows, or "
                            "use narrower accesses."},
    [PROBLEM_USE_AFTER_FREE] = {KIND_USE_AFTER_FREE, "{access} uses {memory} that has been freed",
                                "Free the memory only after its last use. A destructor may have freed it."},
    [PROBLEM_HOST_MEMORY] = {KIND_HOST_POINTER, "{access} uses the host's memory, which a GPU cannot reach",
                             "Copy the data to memory from cudaMalloc and pass that pointer, or use cudaMallocManaged. "
                             "Look at the pointers inside structures too."},
    [PROBLEM_DEVICE_MEMORY] = {KIND_HOST_POINTER, "the host uses {memory} directly",
                               "Copy it with cudaMemcpy, or allocate it with cudaMallocManaged."},
    [PROBLEM_PEER_MEMORY] =
        {KIND_HOST_POINTER, "a kernel on device {number} uses a peer's memory without access enabled",
         "Call cudaDeviceEnablePeerAccess first (cudaMemPoolSetAccess for a pool, cuMemSetAccess for "
         "a mapping), or copy the data with cudaMemcpyPeer."},
    [PROBLEM_EARLY_FREE] = {KIND_USE_AFTER_FREE, "{memory} may be freed before another stream has finished with it",
                            "Free it in the stream that uses it, or make the freeing stream wait for an event."},
    [PROBLEM_RACE] = {KIND_RACE, NULL, NULL},
    [PROBLEM_UNINITIALIZED] = {KIND_UNINITIALIZED, "a result depends on a part of {memory} that was never written",
                               NULL},
    [PROBLEM_ABSENT_SOURCE] = {KIND_BARRIER,
                               "a result depends on a shuffle from lane {number}, which takes no part in it",
                               "Let all 32 lanes come to the shuffle, those without data with a neutral value."},
    [PROBLEM_DIVERGENT_BARRIER] = {KIND_BARRIER, "threads of one block wait at different barriers",
                                   "Move __syncthreads() out of the branch or loop, so that every thread comes to the "
                                   "same one."},
    [PROBLEM_SKIPPED_BARRIER] =
        {KIND_BARRIER, "only some threads of a block come to a barrier",
         "Move __syncthreads() out of the branch, or give the loop as many turns in every thread."},
    [PROBLEM_OUTSIDE_MASK] = {KIND_BARRIER, "a lane takes part in a warp operation whose mask {mask} leaves it out",
                              "Name every lane that makes the call. A whole warp is 0xffffffff."},
    [PROBLEM_MISSING_LANE] =
        {KIND_BARRIER, "the mask {mask} of a warp operation names a lane that never comes to it",
         "Move the call out of the branch, or take the mask from __ballot_sync before the branch."},
    [PROBLEM_STUCK_BARRIER] = {KIND_BARRIER, "deadlock: threads wait at a barrier that the others never come to",
                               "Give all threads the same barrier, and a count of those that really come."},
    [PROBLEM_ENDLESS_POLL] =
        {KIND_BARRIER, "deadlock: a thread waits for a change in memory that nothing will make",
         "Release each lock on every path, and read flags through volatile or an atomic. Blocks can "
         "wait for later ones only in a cooperative launch."},
    [PROBLEM_LEAK] = {KIND_LEAK, "{memory} is never freed",
                      "Free it on every path, or give it to an object whose destructor does."},
};

static const struct {
    const char *message, *cure;
} races[] = {
    [APART_IN_WARP] =
        {"two lanes of a warp race on {memory}",
         "Put __syncwarp() or __syncthreads() between the accesses: lanes need not run in step, even with "
         "volatile. If both update one value, use an atomic."},
    [APART_IN_BLOCK] = {"two threads of a block race on {memory}",
                        "Put __syncthreads() between the accesses. If both update one value, use an atomic."},
    [APART_IN_GRID] = {"two blocks race on {memory}",
                       "Blocks run in any order. Use an atomic, give each block its own output, or split the kernel in "
                       "two. A flag or a lock needs __threadfence() on both sides."},
    [APART_IN_STREAMS] = {"two pieces of work race on {memory}, as nothing orders one after the other",
                          "Put them in one stream, or make one wait with cudaEventRecord and cudaStreamWaitEvent. In a "
                          "graph, add an edge."},
    [APART_FROM_HOST] = {"the host uses {memory} without waiting for the device to finish with it",
                         "Call cudaStreamSynchronize or cudaDeviceSynchronize first."},
};

static const char *const deeds[DEED_COUNT] = {
    [DEED_READ] = "read by",
    [DEED_WRITE] = "written by",
    [DEED_UPDATE] = "updated atomically by",
    [DEED_ALLOCATE] = "allocated by",
    [DEED_FREE] = "freed by",
    [DEED_WAIT] = "reached by",
    [DEED_SKIP] = "reached, without waiting, by",
    [DEED_ASK] = "asked for by",
    [DEED_MOVE] = "read again, after a copy, by",
    [DEED_BRANCH] = "it decides a branch of",
    [DEED_ADDRESS] = "it goes into an address in",
    [DEED_PASS] = "it is passed on by",
    [DEED_PRINT] = "it is printed by",
    [DEED_DELIVER] = "it reaches the host through",
};

static const char *const memories[MEMORY_COUNT] = {
    [MEMORY_NONE] = "memory",
    [MEMORY_DEVICE] = "device memory",
    [MEMORY_MANAGED] = "managed memory",
    [MEMORY_PINNED] = "pinned memory",
    [MEMORY_HEAP] = "memory from a kernel's malloc",
    [MEMORY_SHARED] = "dynamic shared memory",
    [MEMORY_LOCAL] = "a local array",
};

#define ENTRY(table, index) (table)[(index) < COUNT_OF(table) ? (index) : 0]

Kind kind_of(const FindingRecord *record) { return ENTRY(problems, record->problem).kind; }

typedef struct {
    Report *report;
    const Journal *journal;
    const FindingRecord *record;
} Subject;

#define FORMAT(subject, ...) arena_format((subject)->report->arena, __VA_ARGS__)

static const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

/* ---- Memory ---- */

/* A variable inside a function has that function in its symbol. */
static const char *variable_name(const Subject *s)
{
    Text name = {0};
    report_name(&name, reader_string(s->journal, s->record->target.name));
    const char *colon = strrchr(text_string(&name), ':'),
               *plain = FORMAT(s, "%s", colon ? colon + 1 : text_string(&name));
    text_free(&name);
    return plain;
}

static const char *memory_name(const Subject *s)
{
    const Target *target = &s->record->target;
    if (!target->name)
        return ENTRY(memories, target->kind);
    return FORMAT(s, "the %s variable `%s`", target->kind == MEMORY_SHARED ? "shared" : "device", variable_name(s));
}

static const char *memory_details(const Subject *s)
{
    const FindingRecord *record = s->record;
    const Target *target = &record->target;
    if (record->problem == PROBLEM_LEAK)
        return FORMAT(s, "%" PRIu64 " byte%s", record->bytes, plural(record->bytes));
    if (target->kind == MEMORY_NONE)
        return record->problem <= PROBLEM_RACE ? FORMAT(s, "address 0x%" PRIx64, record->address) : NULL;
    const char *where = record->problem == PROBLEM_PEER_MEMORY ? FORMAT(s, " on device %d", target->device) : "";
    int64_t beyond = target->offset - (int64_t)target->size;
    if (target->offset < 0)
        where = FORMAT(s, ", %" PRId64 " before its start", -target->offset);
    else if (beyond >= 0)
        where = beyond ? FORMAT(s, ", %" PRId64 " past its end", beyond) : ", just past its end";
    return FORMAT(s, "byte %" PRId64 " of %s of %" PRIu64 " byte%s%s", target->offset, memory_name(s), target->size,
                  plural(target->size), where);
}

/* ---- Messages ---- */

static const char *access_name(const Subject *s)
{
    const Party *party = &s->record->parties[0];
    if (party->deed == DEED_FREE)
        return "a call to free";
    const char *deed = party->deed == DEED_READ    ? "a read"
                       : party->deed == DEED_WRITE ? "a write"
                       : party->deed == DEED_ASK   ? "a copy or memset"
                                                   : "an atomic update";
    return party->size ? FORMAT(s, "%s of %" PRIu64 " byte%s", deed, party->size, plural(party->size)) : deed;
}

static const char *expand(const Subject *s, const char *pattern)
{
    const char *open = strchr(pattern, '{');
    if (!open)
        return pattern;
    const char *word = !strncmp(open, "{access}", strlen("{access}"))   ? access_name(s)
                       : !strncmp(open, "{memory}", strlen("{memory}")) ? memory_name(s)
                       : !strncmp(open, "{mask}", strlen("{mask}"))     ? FORMAT(s, "0x%08x", s->record->detail)
                                                                        : FORMAT(s, "%u", s->record->detail);
    return FORMAT(s, "%.*s%s%s", (int)(open - pattern), pattern, word, expand(s, strchr(open, '}') + 1));
}

static const char *cure_for(const FindingRecord *record)
{
    const Target *target = &record->target;
    if (record->problem == PROBLEM_RACE)
        return ENTRY(races, record->detail).cure;
    if (record->problem == PROBLEM_UNINITIALIZED)
        return target->kind == MEMORY_SHARED
                   ? "Shared memory starts out arbitrary. Have threads that have no data store a neutral value."
               : target->kind == MEMORY_LOCAL
                   ? "Give the array a first value, as in `int a[8] = {};`."
                   : "New memory is not zeroed. Fill it with cudaMemset, a copy or a kernel first.";
    if (record->problem != PROBLEM_OUT_OF_BOUNDS)
        return ENTRY(problems, record->problem).cure;
    if (target->offset < 0)
        return "The index is negative. Treat the first element, row or thread apart.";
    if (target->kind == MEMORY_SHARED && !target->name)
        return "Give the launch as many bytes of shared memory as the kernel uses: the third number in <<<...>>>.";
    return target->kind == MEMORY_SHARED || target->kind == MEMORY_LOCAL
               ? "Keep the index below the array's length, or make the array longer."
               : "Test that the index is less than the length, and that the allocation's size is in bytes, not "
                 "elements.";
}

/* ---- Events ---- */

static const char *stream_name(const Subject *s, const Party *party)
{
    return party->stream ? FORMAT(s, "stream %" PRIu64, party->stream) : "the default stream";
}

/* Without its template arguments, if they would fill the screen. */
static const char *short_name(const Subject *s, const char *kernel)
{
    enum { LONGEST = 80 };
    const char *open = strchr(kernel, '<');
    return open && strlen(kernel) > LONGEST ? FORMAT(s, "%.*s<...>", (int)(open - kernel), kernel) : kernel;
}

static const char *actor_name(const Subject *s, const Party *party, const char *kernel)
{
    const uint32_t *thread = party->thread, *block = party->block;
    switch (party->actor) {
    case ACTOR_THREAD:
        return FORMAT(s, "thread (%u,%u,%u) of block (%u,%u,%u) in kernel %s", thread[0], thread[1], thread[2],
                      block[0], block[1], block[2], short_name(s, kernel));
    case ACTOR_COPY: return FORMAT(s, "a copy in %s", stream_name(s, party));
    case ACTOR_FILL: return FORMAT(s, "a memset in %s", stream_name(s, party));
    case ACTOR_LIBRARY: return FORMAT(s, "%s in %s", reader_string(s->journal, party->name), stream_name(s, party));
    default: return "the host";
    }
}

static void add_event(const Subject *s, Finding *finding, const Party *party, bool is_background)
{
    if (party->actor == ACTOR_NONE)
        return;
    Event event = {.party = party, .is_background = is_background};
    if (party->actor == ACTOR_THREAD) {
        const KernelRecord *kernel = READ_RECORD(s->journal, KernelRecord, party->name);
        event.kernel = reader_string(s->journal, kernel ? kernel->name : 0);
        event.locations = locate_site(s->report, s->journal, party);
    } else {
        event.locations = locate_stack(s->report, s->journal, party->stack);
    }
    event.words = FORMAT(s, "%s %s", ENTRY(deeds, party->deed), actor_name(s, party, event.kernel));
    if (event.kernel && !*finding->kernel)
        finding->kernel = event.kernel;
    array_push(s->report->arena, &finding->events, event);
}

static void add_launch(const Subject *s, Finding *finding, const Party *party)
{
    if (party->actor == ACTOR_THREAD)
        array_push(s->report->arena, &finding->events,
                   (Event){FORMAT(s, "launched in %s", stream_name(s, party)),
                           locate_stack(s->report, s->journal, party->stack), party, NULL, false});
}

/* Then the launch is the only line that the program's author knows. */
static bool is_in_header(const Finding *finding)
{
    const Locations *last = finding->events.count ? &finding->events.items[finding->events.count - 1].locations : NULL;
    return last && last->count && ptx_is_toolkit_header(last->items[last->count - 1].file);
}

/* A race is filed under its write, whichever side came first in this run. The host's mistake is its own. */
static bool starts_with_second(const Subject *s)
{
    const Party *parties = s->record->parties;
    if (s->record->problem != PROBLEM_RACE || parties[0].actor == ACTOR_HOST)
        return false;
    if (parties[0].deed == DEED_READ || parties[1].deed == DEED_READ)
        return parties[0].deed == DEED_READ;
    return parties[0].name == parties[1].name ? parties[1].site < parties[0].site : true;
}

Finding describe_finding(Report *report, const Journal *journal, const FindingRecord *record)
{
    const Subject *s = &(Subject){report, journal, record};
    bool is_race = record->problem == PROBLEM_RACE;
    const char *pattern = is_race ? ENTRY(races, record->detail).message : ENTRY(problems, record->problem).message;
    Finding finding = {kind_of(record), expand(s, pattern), cure_for(record), "", memory_details(s), record->count, {0},
                       record};

    bool is_in_launch = (is_race && record->detail == APART_IN_STREAMS) || record->problem == PROBLEM_HOST_MEMORY ||
                        record->problem == PROBLEM_PEER_MEMORY || record->problem == PROBLEM_WILD_POINTER;
    for (size_t i = 0; i < COUNT_OF(record->parties); i++) {
        const Party *party = &record->parties[i < 2 ? i ^ starts_with_second(s) : i];
        add_event(s, &finding, party, false);
        if (is_in_launch || is_in_header(&finding))
            add_launch(s, &finding, party);
    }
    if (record->problem == PROBLEM_USE_AFTER_FREE)
        add_event(s, &finding, &record->target.freed, false);
    if (record->problem != PROBLEM_LEAK)
        add_event(s, &finding, &record->target.made, true);
    return finding;
}

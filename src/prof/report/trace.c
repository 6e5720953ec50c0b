/* The timeline in Chrome's trace format. Each track is a thread there, and times are microseconds. */
#include "prof/report/report.h"

enum { DEEPEST = 128 };

static json_t *event_on(const Track *track, const char *phase, const char *name)
{
    return json_pack("{ss so si si}", "ph", phase, "name", json_text(name), "pid", track->process, "tid",
                     track->index + 1);
}

static void add_label(json_t *events, const Track *track, const char *what, const char *label)
{
    json_t *event = event_on(track, "M", what);
    json_object_set_new(event, "args", json_pack("{so}", "name", json_text(label)));
    json_array_append_new(events, event);
}

static json_t *add_event(json_t *events, const Span *span, const char *phase, uint64_t time)
{
    json_t *event = event_on(span->track, phase, span->activity->name);
    json_object_set_new(event, "cat", json_string(activity_kind_name(span->activity->kind)));
    json_object_set_new(event, "ts", json_real((double)time / 1e3));
    if (span->bytes)
        json_object_set_new(event, "args", json_pack("{sI}", "bytes", (json_int_t)span->bytes));
    json_array_append_new(events, event);
    return event;
}

/* The spans of a thread must nest. One that would not, as in the branches of a graph, becomes an asynchronous pair. */
static void add_spans(json_t *events, const Profile *profile)
{
    const Span *open[DEEPEST];
    unsigned depth = 0;
    for_each (span, &profile->spans) {
        while (depth && (open[depth - 1]->track != span->track || open[depth - 1]->end <= span->start))
            depth--;
        if (depth < DEEPEST && (!depth || span->end <= open[depth - 1]->end)) {
            open[depth++] = span;
            json_object_set_new(add_event(events, span, "X", span->start), "dur",
                                json_real((double)(span->end - span->start) / 1e3));
        } else {
            json_object_set_new(add_event(events, span, "b", span->start), "id",
                                json_integer(span - profile->spans.items));
            json_object_set_new(add_event(events, span, "e", span->end), "id",
                                json_integer(span - profile->spans.items));
        }
    }
}

bool trace_save(Profile *profile, const char *path, Error *error)
{
    json_t *events = json_array();
    int process = 0;
    for_each (track, &profile->tracks) {
        if ((*track)->process != process)
            add_label(events, *track, "process_name", profile->program);
        process = (*track)->process;
        add_label(events, *track, "thread_name", (*track)->name);
    }
    add_spans(events, profile);
    return json_save(json_pack("{ss so}", "displayTimeUnit", "ns", "traceEvents", events), path, error);
}

/* A program's profile, put together from the journals of its processes, and the reports of it. */
#pragma once
#include "prof/report/estimate.h"
#include "tool/json.h"
#include "tool/reader.h"
#include "tool/source.h"

#include <stdio.h>

/* The requests of a line that go to one space and are of one kind. */
typedef struct {
    Site site; /* That of the worst request. */
    double requests, cost, least;
    Counts waste;
    Pattern worst;
    uint32_t worst_excess;
} Access;

static inline const char *access_kind_name(const Access *access)
{
    return access->site.kind == SITE_LOAD ? "load" : access->site.kind == SITE_STORE ? "store" : "atomic";
}

typedef struct {
    const char *file; /* "" and 0 for code that has no line. */
    uint32_t number;
    Counts counts;
    Counts idle; /* What the lanes that its branches leave idle cost, wherever that is. */
    ARRAY(Access) accesses;
} Line;

typedef struct {
    const char *name, *signature;
    double launches, seconds;
    Counts counts;
    ARRAY(Line *) lines;  /* By file and number. */
    ARRAY(Batch) batches; /* The costliest first. None unless it was counted. */
    Estimate estimate;
    Map lines_by_place;
} Kernel;

typedef struct {
    const char *kind; /* Such as "bank-conflict". */
    const Kernel *kernel;
    const Line *line; /* NULL if it is the whole kernel's. */
    const char *message, *cure;
    double saving; /* Estimated seconds. */
} Problem;

typedef struct {
    const char *name;
    ActivityKind kind;
    double count, seconds, bytes;
    double omitted; /* How many of them the timeline lacks. */
    uint32_t index;
} Activity;

/* A stream, or a host thread. */
typedef struct {
    const char *name;
    int process;
    bool is_stream;
    uint64_t id;
    uint32_t index;
} Track;

typedef struct {
    const Activity *activity;
    const Track *track;
    uint64_t start, end, bytes; /* Times are nanoseconds from the first start. */
} Span;

/* The caller sets the fields down to `model`. */
typedef struct {
    Arena *arena; /* It has `on_full`. */
    Sources sources;
    const char *program;
    const GpuModel *model;

    const char *gpu;              /* The one that it ran on, or NULL for the CPU device. */
    double unfinished;            /* Launches that outlasted their process. */
    ARRAY(Kernel *) kernels;      /* The costliest first, */
    ARRAY(Problem) problems;      /* as are these. */
    ARRAY(Activity *) activities; /* The longest first. */
    ARRAY(Track *) tracks;        /* By process, with host threads before streams. */
    ARRAY(Span) spans;            /* By track and start, with the longer first. */
} Profile;

void profile_read(Profile *profile, const Journals *journals);

const char *activity_kind_name(ActivityKind kind);

/* advice.c: adds the problems of a kernel that has its estimate. */
void find_problems(Profile *profile, const Kernel *kernel);

/* summary.c */
void summary_print(Profile *profile, FILE *stream);

/* json.c. The value is the caller's. */
json_t *report_json(Profile *profile);
bool report_save(Profile *profile, const char *path, Error *error);

/* trace.c */
bool trace_save(Profile *profile, const char *path, Error *error);

/* page.c */
bool page_save(Profile *profile, const char *path, Error *error);

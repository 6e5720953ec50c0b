/* The summary for a terminal: the costliest problems, the costliest kernels, and where the time went. */
#include "prof/report/report.h"
#include "tool/colour.h"
#include "tool/utf8.h"

#include <ctype.h>
#include <string.h>

enum { MOST_PROBLEMS = 3, MOST_KERNELS = 8, NAME_WIDTH = 28, LONGEST_NAME = 60, LONGEST_SOURCE = 110 };

typedef struct {
    Profile *profile;
    FILE *stream;
    const char *bold, *plain;
} Summary;

/* A program's text, cut to a length and without control characters. */
static const char *shown(const Summary *s, const char *text, size_t length)
{
    size_t size = strlen(text) > length ? length - strlen("...") : strlen(text);
    char *copy = arena_format(s->profile->arena, "%.*s%s", (int)size, text, text[size] ? "..." : "");
    for (char *at = copy; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = ' ';
    return utf8_repair(copy);
}

/* A long name loses its namespaces first. */
static const char *shown_name(const Summary *s, const Kernel *kernel, size_t length)
{
    const char *name = kernel->name;
    for (const char *at = name; strlen(name) > length && *at && *at != '<'; at++)
        if (at[0] == ':' && at[1] == ':')
            name = at + 2;
    return shown(s, name, length);
}

static const char *duration(const Summary *s, double seconds)
{
    return seconds < 999.5e-6   ? arena_format(s->profile->arena, "%.3g us", seconds * 1e6)
           : seconds < 999.5e-3 ? arena_format(s->profile->arena, "%.3g ms", seconds * 1e3)
                                : arena_format(s->profile->arena, "%.1f s", seconds);
}

static void print_problem(const Summary *s, const Problem *problem)
{
    const Line *line = problem->line;
    const char *kernel = shown_name(s, problem->kernel, LONGEST_NAME), *text = NULL;
    fputs(s->bold, s->stream);
    if (line) {
        const char *slash = strrchr(line->file, '/');
        fprintf(s->stream, "%s, line %u", shown(s, slash ? slash + 1 : line->file, LONGEST_NAME), line->number);
        text = source_line(&s->profile->sources, line->file, line->number);
    } else {
        fputs(kernel, s->stream);
    }
    fprintf(s->stream, ": %s; %s%s\n", problem->message, problem->cure, s->plain);
    if (text)
        fprintf(s->stream, "    %s\n", shown(s, text + strspn(text, " \t"), LONGEST_SOURCE));
    double share = 100 * problem->saving / problem->kernel->estimate.seconds;
    if (share >= 1)
        fprintf(s->stream, "    about %.0f%% of the estimated time of %s\n", share, kernel);
    else
        fprintf(s->stream, "    under 1%% of the estimated time of %s, at this size\n", kernel);
}

static void print_problems(const Summary *s)
{
    const Profile *profile = s->profile;
    if (!profile->problems.count)
        fputs("No uncoalesced access, bank conflict or divergence that matters.\n", s->stream);
    for (uint32_t i = 0; i < MIN(profile->problems.count, MOST_PROBLEMS); i++)
        print_problem(s, &profile->problems.items[i]);
    if (profile->problems.count > MOST_PROBLEMS)
        fprintf(s->stream, "and %u more, which --html and --json show\n", profile->problems.count - MOST_PROBLEMS);
    fputc('\n', s->stream);
}

static void print_estimate(const Summary *s, const Kernel *kernel)
{
    Occupancy occupancy = estimate_occupancy(kernel->batches.items, s->profile->model);
    const Estimate *estimate = &kernel->estimate;
    double operations = counts_operations(&kernel->counts);
    fprintf(s->stream, " %10s  %-20s %3.0f%% %-13s %7.0f %8.0f %6.1f", duration(s, estimate->seconds),
            bound_name(estimate_bound(estimate)), 100 * occupancy.share, occupancy.limit,
            estimate->memory_bytes / estimate->seconds / 1e9, operations / estimate->seconds / 1e9,
            counts_active_lanes(&kernel->counts));
}

static void print_kernels(const Summary *s, bool counted)
{
    const Profile *profile = s->profile;
    uint32_t count = MIN(profile->kernels.count, MOST_KERNELS);
    int width = (int)strlen("kernel");
    for (uint32_t i = 0; i < count; i++)
        width = MAX(width, (int)strnlen(profile->kernels.items[i]->name, NAME_WIDTH));
    if (counted)
        fprintf(s->stream, "Estimates for the %s, not measurements:\n%-*s %8s %10s  %-20s %-18s %7s %8s %6s\n",
                profile->model->title, width, "kernel", "launches", "estimate", "bound by", "occupancy, limit", "GB/s",
                "GFLOP/s", "lanes");
    else
        fprintf(s->stream, "%-*s %8s %10s\n", width, "kernel", "launches", "time");
    for (uint32_t i = 0; i < count; i++) {
        const Kernel *kernel = profile->kernels.items[i];
        fprintf(s->stream, "%-*s %8.0f", width, shown_name(s, kernel, NAME_WIDTH), kernel->launches);
        if (kernel->batches.count)
            print_estimate(s, kernel);
        else if (!counted)
            fprintf(s->stream, " %10s", duration(s, kernel->seconds));
        fputc('\n', s->stream);
    }
    if (profile->kernels.count > count)
        fprintf(s->stream, "and %u more\n", profile->kernels.count - count);
    fputc('\n', s->stream);
}

static void print_times(const Summary *s, bool counted)
{
    const Profile *profile = s->profile;
    const char *separator = ":";
    fprintf(s->stream, "Measured on the %s%s", profile->gpu ? shown(s, profile->gpu, LONGEST_NAME) : "CPU",
            counted ? ", while counting" : "");
    for (ActivityKind kind = 0; kind < ACTIVITY_KIND_COUNT; kind++) {
        double count = 0, seconds = 0;
        for_each (activity, &profile->activities)
            if ((*activity)->kind == kind) {
                count += (*activity)->count;
                seconds += (*activity)->seconds;
            }
        if (count && kind != ACTIVITY_RANGE) {
            fprintf(s->stream, "%s %s %s (%.0f)", separator, activity_kind_name(kind), duration(s, seconds), count);
            separator = ",";
        }
    }
    fputs(*separator == ':' ? ": no work\n" : "\n", s->stream);
}

void summary_print(Profile *profile, FILE *stream)
{
    bool is_styled = wants_colour(stream), counted = false, lacks_lines = false;
    const Summary s = {profile, stream, is_styled ? "\033[1m" : "", is_styled ? "\033[0m" : ""};
    if (profile->unfinished)
        diag_say("warning: the profile lacks %.0f launch%s that had not ended when the program did",
                 profile->unfinished, profile->unfinished > 1 ? "es" : "");
    if (!profile->activities.count) {
        if (!profile->unfinished)
            diag_say("%s gave the device no work", profile->program);
        return;
    }
    for_each (kernel, &profile->kernels) {
        counted |= (*kernel)->batches.count > 0;
        lacks_lines |= (*kernel)->lines.count == 1 && !(*kernel)->lines.items[0]->number;
    }
    if (counted)
        print_problems(&s);
    if (profile->kernels.count)
        print_kernels(&s, counted);
    print_times(&s, counted);
    if (lacks_lines)
        fputs("For line numbers, build with -lineinfo.\n", stream);
    if (profile->gpu && profile->kernels.count)
        fputs("For counters and advice, run with HEDDLE_DEVICE=cpu.\n", stream);
}

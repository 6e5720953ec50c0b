/* From the journal's sites and addresses to lines of the source. */
#include "check/report/report.h"

#include "base/process.h"
#include "ptx/ptx.h"
#include "tool/kernel.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_CALLERS = 4 };

static void add_location(Report *report, Locations *locations, const char *file, uint32_t line, uint32_t column)
{
    if (line && *file && locations->count < MAX_CALLERS)
        array_push(report->arena, locations, (Location){file, line, column, source_line(&report->sources, file, line)});
}

Locations locate_site(Report *report, const Journal *journal, const Party *party)
{
    Locations locations = {0};
    const KernelRecord *kernel = READ_RECORD(journal, KernelRecord, party->name);
    const SiteTable *sites = kernel ? reader_sites(journal, kernel->sites) : NULL;
    if (!sites || party->site >= sites->site_count)
        return locations;
    for (uint32_t at = sites->sites[party->site].place; at; at = sites_place(sites, at)->caller) {
        const SitePlace *place = sites_place(sites, at);
        add_location(report, &locations, sites_string(sites, place->file), place->line, place->column);
    }
    if (sites->place_count == 1)
        report_note(report, "kernels have no line numbers; build them with -lineinfo");
    return locations;
}

/* addr2line answers with a function and a place for the code itself, and then for each call that was inlined. The stub
 * that launches a kernel has the kernel's first line, which tells nothing. */
static void read_answer(Report *report, char *answer, Locations *locations)
{
    for (char *function, *place; (function = strsep(&answer, "\n")) && (place = strsep(&answer, "\n"));) {
        char *colon = strrchr(place, ':');
        if (!colon || *place == '?' || strstr(function, "__device_stub"))
            continue;
        *colon = '\0';
        if (!ptx_is_toolkit_header(place))
            add_location(report, locations, place, (uint32_t)strtoul(colon + 1, NULL, 10), 0);
    }
}

static const Locations *locate_address(Report *report, const char *file, uint64_t address)
{
    const char *key = arena_format(report->arena, "%#" PRIx64 " %s", address, file);
    Locations *locations = map_get_bytes(&report->frames, key, strlen(key));
    if (locations)
        return locations;
    map_put_bytes(report->arena, &report->frames, key, strlen(key), locations = NEW(report->arena, Locations));
    Text answer = {0}, ignored = {0};
    const char *const argv[] = {"addr2line", "-f", "-i", "-e", file, arena_format(report->arena, "%#" PRIx64, address),
                                NULL};
    if (*file && !strstr(file, "/libc.so") &&
        process_run_own(&(Process){argv, .output = &answer, .errors = &ignored}, NULL))
        read_answer(report, arena_copy(report->arena, text_string(&answer), answer.size), locations);
    text_free(&answer);
    text_free(&ignored);
    return locations;
}

Locations locate_stack(Report *report, const Journal *journal, Ref ref)
{
    Locations all = {0};
    const StackRecord *stack = READ_RECORD(journal, StackRecord, ref);
    for (uint32_t i = 0; stack && i < MIN(stack->count, MAX_FRAMES) && all.count < MAX_CALLERS; i++) {
        const Locations *frame =
            locate_address(report, reader_string(journal, stack->frames[i].file), stack->frames[i].address);
        for_each (location, frame)
            add_location(report, &all, location->file, location->line, 0);
    }
    if (!all.count)
        report_note(report, "host code has no line numbers; build it with -g");
    return all;
}

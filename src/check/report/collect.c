#include "check/report/report.h"

#include <string.h>

enum { MAX_EVENTS = 12 };

void report_note(Report *report, const char *note)
{
    for_each (known, &report->notes)
        if (!strcmp(*known, note))
            return;
    array_push(report->arena, &report->notes, note);
}

/* Without line numbers, all of a kernel is one place. */
static bool is_same_place(const Event *a, const Event *b)
{
    if (!a->locations.count || !b->locations.count)
        return !a->locations.count && !b->locations.count && a->party->deed == b->party->deed &&
               (a->kernel && b->kernel ? !strcmp(a->kernel, b->kernel) : a->party->stack == b->party->stack);
    const Location *first = a->locations.items, *second = b->locations.items;
    return first->line == second->line && !strcmp(first->file, second->file);
}

static bool has_place(const Finding *finding, const Event *event)
{
    for_each (known, &finding->events)
        if (!known->is_background && is_same_place(known, event))
            return true;
    return false;
}

/* A write may race with several other lines. */
static void add(Report *report, const Finding *finding)
{
    for_each (known, &report->findings) {
        if (known->kind != finding->kind || !is_same_place(known->events.items, finding->events.items))
            continue;
        known->count += finding->count;
        for_each (event, &finding->events)
            if (finding->kind == KIND_RACE && !event->is_background && known->events.count < MAX_EVENTS &&
                !has_place(known, event))
                array_push(report->arena, &known->events, *event);
        return;
    }
    array_push(report->arena, &report->findings, *finding);
}

static bool has_faulted(const Journal *journal) { return reader_next(journal, NULL, RECORD_FAULT, 0); }

/* A process that crashed, or whose kernel failed, had no chance to free. What a library keeps is not the program's. */
static bool is_leak(const Journal *journal, const FindingRecord *record)
{
    const Party *maker = &record->parties[0];
    const StackRecord *stack = READ_RECORD(journal, StackRecord, maker->stack);
    return journal->header->has_exited && !has_faulted(journal) &&
           (maker->actor == ACTOR_THREAD || (stack && !stack->is_from_library));
}

static void collect(Report *report, const Journal *journal, unsigned ignored, bool leaks)
{
    for_each_record (FindingRecord, record, journal, RECORD_FINDING) {
        if (!record->count || !record->parties[0].actor || ignored >> kind_of(record) & 1 ||
            (record->problem == PROBLEM_LEAK) != leaks || (leaks && !is_leak(journal, record)))
            continue;
        Finding finding = describe_finding(report, journal, record);
        add(report, &finding);
    }
}

/* A read that overtakes the write that it races with finds nothing there yet. */
static bool follows_from_race(const Report *report, const Finding *finding)
{
    for_each (other, &report->findings)
        if (finding->kind == KIND_UNINITIALIZED && other->kind == KIND_RACE &&
            other->record->target.kind == finding->record->target.kind && has_place(other, finding->events.items))
            return true;
    return false;
}

void report_collect(Report *report, const Journals *journals, unsigned ignored)
{
    for (int leaks = false; leaks <= true; leaks++)
        for_each (journal, journals)
            collect(report, journal, ignored, leaks);
    Report all = *report;
    memset(&report->findings, 0, sizeof report->findings);
    for_each (finding, &all.findings)
        if (!follows_from_race(&all, finding))
            array_push(report->arena, &report->findings, *finding);

    for_each (journal, journals) {
        for_each_record (char, gap, journal, RECORD_GAP)
            report_note(report, gap);
        if (has_faulted(journal))
            report_note(report, "a kernel failed, so the work after it did not run, and leaks are not reported");
    }
    if (!journals->count)
        report_note(report, "the program made no use of CUDA, so nothing was checked");
}

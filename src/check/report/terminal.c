#include "check/report/report.h"
#include "tool/colour.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_PRINTED = 50, MAX_TEXT = 160 };

typedef struct {
    const char *alarm, *strong, *faint, *good, *plain;
} Palette;

static Palette palette_for(FILE *stream)
{
    if (!wants_colour(stream))
        return (Palette){"", "", "", "", ""};
    return (Palette){"\033[1;31m", "\033[1m", "\033[2m", "\033[32m", "\033[0m"};
}

static void print_event(const Event *event, const Palette *p, FILE *stream)
{
    if (!event->locations.count)
        fprintf(stream, "  %s\n", event->words);
    for_each (at, &event->locations) {
        bool is_first = at == event->locations.items;
        fprintf(stream, "  %s%s:%u:%s %s\n", is_first ? p->strong : p->faint, at->file, at->line, p->plain,
                is_first ? event->words : "called from here");
        if (is_first && at->text)
            fprintf(stream, "  %s%6u |%s %.*s\n", p->faint, at->line, p->plain, MAX_TEXT,
                    at->text + strspn(at->text, " \t"));
    }
}

static void print_finding(const Finding *finding, const Palette *p, FILE *stream)
{
    fprintf(stream, "heddle: %s%s:%s %s%s%s", p->alarm, kind_names[finding->kind], p->plain, p->strong,
            finding->message, p->plain);
    if (finding->count > 1)
        fprintf(stream, " (%" PRIu64 " times)", finding->count);
    fputc('\n', stream);
    for_each (event, &finding->events)
        if (!event->is_background)
            print_event(event, p, stream);
    if (finding->memory)
        fprintf(stream, "  memory: %s\n", finding->memory);
    for_each (event, &finding->events)
        if (event->is_background)
            print_event(event, p, stream);
    fprintf(stream, "  %scure:%s %s\n\n", p->good, p->plain, finding->cure);
}

void report_print(const Report *report, FILE *stream)
{
    Palette p = palette_for(stream);
    uint32_t count = report->findings.count;
    for (uint32_t i = 0; i < MIN(count, MAX_PRINTED); i++)
        print_finding(&report->findings.items[i], &p, stream);
    for_each (note, &report->notes)
        fprintf(stream, "heddle: note: %s\n", *note);
    if (count)
        fprintf(stream, "heddle: check: %s%u finding%s%s%s\n", p.alarm, count, count == 1 ? "" : "s", p.plain,
                count > MAX_PRINTED ? "; --json lists those that are not shown" : "");
    else
        fprintf(stream, "heddle: check: %sno findings%s\n", p.good, p.plain);
}

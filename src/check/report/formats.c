/* Reports for programs to read: Heddle's JSON, and SARIF 2.1.0 for code scanning. */
#include "check/report/report.h"

#include "base/text.h"
#include "tool/json.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { JSON_VERSION = 1 };

static const char *role_of(const Event *event, const Location *location)
{
    return location == event->locations.items ? event->words : "called from here";
}

/* ---- JSON ---- */

static json_t *triple(const uint32_t v[3])
{
    return json_pack("[III]", (json_int_t)v[0], (json_int_t)v[1], (json_int_t)v[2]);
}

static json_t *json_of_locations(const Finding *finding, bool background)
{
    json_t *list = json_array();
    for_each (event, &finding->events)
        for_each (at, &event->locations) {
            if (event->is_background != background)
                continue;
            json_t *item =
                json_pack("{so sI so so*}", "file", json_text(at->file), "line", (json_int_t)at->line, "role",
                          json_text(role_of(event, at)), "text", at->text ? json_text(at->text) : NULL);
            if (event->kernel)
                json_object_update_new(item,
                                       json_pack("{so so so}", "kernel", json_text(event->kernel), "block",
                                                 triple(event->party->block), "thread", triple(event->party->thread)));
            json_array_append_new(list, item);
        }
    return list;
}

static json_t *json_of_finding(const Finding *finding)
{
    json_t *memory = finding->memory ? json_pack("{so so}", "description", json_text(finding->memory), "allocated",
                                                 json_of_locations(finding, true))
                                     : NULL;
    return json_pack("{ss so so sI so so* ss}", "kind", kind_names[finding->kind], "message",
                     json_text(finding->message), "kernel", json_text(finding->kernel), "count",
                     (json_int_t)finding->count, "locations", json_of_locations(finding, false), "memory", memory,
                     "cure", finding->cure);
}

bool report_save_json(const Report *report, const char *program, int status, const char *path, Error *error)
{
    json_t *findings = json_array(), *notes = json_array();
    for_each (finding, &report->findings)
        json_array_append_new(findings, json_of_finding(finding));
    for_each (note, &report->notes)
        json_array_append_new(notes, json_text(*note));
    return json_save(json_pack("{si so si so so}", "version", JSON_VERSION, "program", json_text(program), "status",
                               status, "findings", findings, "notes", notes),
                     path, error);
}

/* ---- SARIF ---- */

/* Relative to the current folder where it lies in that, since CI matches it with a file of the repository. */
static json_t *uri_of(const char *path)
{
    char *folder = getcwd(NULL, 0);
    size_t length = folder ? strlen(folder) : 0;
    if (length && !strncmp(path, folder, length) && path[length] == '/')
        path += length + 1;
    free(folder);
    Text uri = {0};
    text_format(&uri, "%s", *path == '/' ? "file://" : "");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_format(&uri, isalnum(*at) || strchr("/-._~", *at) ? "%c" : "%%%02X", *at);
    json_t *string = json_text(text_string(&uri));
    text_free(&uri);
    return string;
}

static json_t *sarif_of_finding(const Report *report, const Finding *finding)
{
    json_t *first = json_array(), *related = json_array();
    for_each (event, &finding->events)
        for_each (at, &event->locations)
            json_array_append_new(json_array_size(first) ? related : first,
                                  json_pack("{sI s{s{so} s{sI}} s{so}}", "id",
                                            (json_int_t)(json_array_size(first) + json_array_size(related)),
                                            "physicalLocation", "artifactLocation", "uri", uri_of(at->file), "region",
                                            "startLine", (json_int_t)at->line, "message", "text",
                                            json_text(role_of(event, at))));
    const char *text =
        arena_format(report->arena, "%s: %s. %s", finding->message, finding->events.items->words, finding->cure);
    return json_pack("{ss si ss s{so} sI so so}", "ruleId", kind_names[finding->kind], "ruleIndex", finding->kind,
                     "level", "error", "message", "text", json_text(text), "occurrenceCount",
                     (json_int_t)finding->count, "locations", first, "relatedLocations", related);
}

bool report_save_sarif(const Report *report, const char *version, const char *path, Error *error)
{
    json_t *rules = json_array(), *results = json_array();
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        json_array_append_new(
            rules, json_pack("{ss s{ss}}", "id", kind_names[kind], "shortDescription", "text", kind_meanings[kind]));
    for_each (finding, &report->findings)
        json_array_append_new(results, sarif_of_finding(report, finding));
    return json_save(json_pack("{ss ss s[{s{s{ss ss so}} so}]}", "$schema",
                               "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", "tool",
                               "driver", "name", "heddle check", "version", version, "rules", rules, "results",
                               results),
                     path, error);
}

/* The page: one file that holds its style, its script and the report. The script puts all that comes from the program
 * into the page as text. */
#include "base/embed.h"
#include "base/file.h"
#include "prof/report/report.h"

#include <stdlib.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

EMBED(page_style, "page.css");
EMBED(page_script, "page.js");

/* For each file, the text of the lines round those that have counters, by number. */
static json_t *sources_json(Profile *profile)
{
    json_t *files = json_object();
    for_each (kernel, &profile->kernels)
        for_each (line, &(*kernel)->lines) {
            json_t *name = json_text((*line)->file), *file = json_object_get(files, json_string_value(name));
            if (!file)
                json_object_set_new(files, json_string_value(name), file = json_object());
            json_decref(name);
            uint64_t middle = (*line)->number;
            for (uint64_t number = MAX(middle, CONTEXT_LINES) - CONTEXT_LINES; number <= middle + CONTEXT_LINES;
                 number++) {
                const char *text = source_line(&profile->sources, (*line)->file, (uint32_t)number);
                if (text)
                    json_object_set_new(file, arena_format(profile->arena, "%u", (uint32_t)number), json_text(text));
            }
        }
    return files;
}

/* A span is its activity's index, its start and its length, in microseconds. */
static json_t *tracks_json(const Profile *profile)
{
    json_t *tracks = json_array();
    for_each (track, &profile->tracks)
        json_array_append_new(tracks,
                              json_pack("{ss si s[]}", "name", (*track)->name, "process", (*track)->process, "spans"));
    for_each (span, &profile->spans)
        json_array_append_new(json_object_get(json_array_get(tracks, span->track->index), "spans"),
                              json_pack("[iff]", span->activity->index, (double)span->start / 1e3,
                                        (double)(span->end - span->start) / 1e3));
    return tracks;
}

/* With no "<" in it, the data cannot end its element. */
static void append_data(Text *page, const char *json)
{
    for (size_t length; *json; json += length) {
        length = strcspn(json, "<");
        text_append(page, json, length);
        if (json[length]) {
            text_format(page, "\\u003c");
            length++;
        }
    }
}

bool page_save(Profile *profile, const char *path, Error *error)
{
    json_t *report = report_json(profile);
    json_object_set_new(report, "sources", sources_json(profile));
    json_object_set_new(report, "tracks", tracks_json(profile));
    char *json = json_dumps(report, JSON_COMPACT | JSON_REAL_PRECISION(12));
    json_decref(report);

    Text page = {0};
    text_format(&page,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width\">\n<title>heddle prof</title>\n"
                "<style>\n%s</style>\n<body>\n<noscript>This page is drawn by its script.</noscript>\n"
                "<script id=\"report\" type=\"application/json\">",
                page_style);
    append_data(&page, json ?: "");
    text_format(&page, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);
    bool saved = json && !page.failed ? file_write(path, page.bytes, page.size, error)
                                      : error_set(error, ERROR_MEMORY, "out of memory for %s", path);
    free(json);
    text_free(&page);
    return saved;
}

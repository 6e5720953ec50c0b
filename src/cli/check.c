/* heddle check. */
#include "cc/args.h"
#include "cc/version.h"
#include "check/report/report.h"
#include "cli/commands.h"
#include "cli/session.h"

#include <stdlib.h>

enum { EXIT_FINDINGS = 86 };

typedef struct {
    Session session;
    const char *json, *sarif, *ignore;
    unsigned ignored; /* A bit for each Kind. */
} Check;

static bool read_kinds(const char *list, unsigned *kinds, Error *error)
{
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        Kind kind = 0;
        while (kind < KIND_COUNT &&
               (strlen(kind_names[kind]) != length || strncmp(list, kind_names[kind], length) != 0))
            kind++;
        if (kind == KIND_COUNT)
            return error_set(error, ERROR_INVALID, "'%.*s' is no kind of finding; `heddle check --help` lists them",
                             (int)length, list);
        *kinds |= 1u << kind;
    }
    return true;
}

static bool prepare(Session *session, Error *error)
{
    Check *check = CONTAINER_OF(session, Check, session);
    const char *device = getenv("HEDDLE_DEVICE");
    if (device && equal(device, "gpu"))
        return error_set(error, ERROR_INVALID, "HEDDLE_DEVICE is gpu, but `heddle check` runs kernels on the CPU");
    return read_kinds(check->ignore ? check->ignore : "", &check->ignored, error) &&
           (setenv("HEDDLE_DEVICE", "cpu", true) == 0 || error_set(error, ERROR_MEMORY, "out of memory"));
}

static int conclude(Session *session)
{
    const Check *check = CONTAINER_OF(session, Check, session);
    Report report = {.arena = &session->arena, .sources = {.arena = &session->arena}};
    report_collect(&report, &session->journals, check->ignored);
    report_print(&report, stderr);
    Error error;
    if ((check->json && !report_save_json(&report, session->program, session->status, check->json, &error)) ||
        (check->sarif && !report_save_sarif(&report, HEDDLE_VERSION, check->sarif, &error))) {
        diag_say("error: %s", error.message);
        return EXIT_FAILURE;
    }
    return report.findings.count ? EXIT_FINDINGS : session->status;
}

int command_check(int argc, char **argv)
{
    Check check = {0};
    const SessionOption options[] = {{"--json", &check.json, .is_report = true},
                                     {"--sarif", &check.sarif, .is_report = true},
                                     {"--ignore", .value = &check.ignore},
                                     {0}};
    check.session =
        (Session){.tool = "check", .options = options, .compiler_flag = "-g", .prepare = prepare, .report = conclude};
    return session_run(&check.session, argc, argv);
}

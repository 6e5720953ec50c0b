/* heddle prof. */
#include "base/toolkit.h"
#include "cli/commands.h"
#include "cli/session.h"
#include "prof/report/report.h"

#include <stdlib.h>

typedef struct {
    Session session;
    const char *gpu, *json, *html, *trace;
    bool no_counters;
    const GpuModel *model;
} Command;

static bool prepare(Session *session, Error *error)
{
    Command *command = CONTAINER_OF(session, Command, session);
    const char *setting = getenv(MODEL_VARIABLE);
    command->model = model_named(command->gpu ?: setting && *setting ? setting : "h100", error);
    if (!command->model)
        return false;
    const char *driver = arena_format(&session->arena, "%s/lib64/libcuda.so.1", toolkit_root());
    bool is_set = driver && !setenv("NVTX_INJECTION64_PATH", driver, true) &&
                  !(command->no_counters ? setenv(NO_COUNTERS_VARIABLE, "1", true) : unsetenv(NO_COUNTERS_VARIABLE));
    return is_set || error_set(error, ERROR_MEMORY, "out of memory");
}

static int report(Session *session)
{
    const Command *command = CONTAINER_OF(session, Command, session);
    Profile profile = {.arena = &session->arena,
                       .sources.arena = &session->arena,
                       .program = session->program,
                       .model = command->model};
    profile_read(&profile, &session->journals);

    const struct {
        const char *path;
        bool (*save)(Profile *, const char *, Error *);
    } outputs[] = {{command->json, report_save}, {command->trace, trace_save}, {command->html, page_save}};
    int status = session->status;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        Error error;
        if (outputs[i].path && !outputs[i].save(&profile, outputs[i].path, &error)) {
            diag_say("error: %s", error.message);
            status = status ?: EXIT_FAILURE;
        }
    }
    summary_print(&profile, stderr);
    return status;
}

int command_prof(int argc, char **argv)
{
    Command command = {0};
    const SessionOption options[] = {{"--gpu", .value = &command.gpu},
                                     {"--json", .value = &command.json, .is_report = true},
                                     {"--html", .value = &command.html, .is_report = true},
                                     {"--trace", .value = &command.trace, .is_report = true},
                                     {"--no-counters", .flag = &command.no_counters},
                                     {0}};
    command.session = (Session){.tool = "prof", .options = options, .prepare = prepare, .report = report};
    return session_run(&command.session, argc, argv);
}

/* A CUDA source takes this way, its two sides on two threads until they join:
 *
 *     device:  front end -> heddle-bind -> back end -> PTX -> fat binary
 *                                                                 |
 *     host:    front end ---------------------------------> heddle-bind -> back end -> object
 */
#include "cc/unit.h"

#include "cc/bind/protocol.h"
#include "cc/depend.h"
#include "cc/foreign.h"
#include "cc/frontend.h"
#include "cc/variants.h"
#include "ptx/fatbin.h"

#include <inttypes.h>
#include <limits.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The same for the same file and macros, so that builds can be reproduced. */
static const char *make_id(Job *job, const Unit *unit)
{
    char folder[PATH_MAX];
    Text identity = {0};
    text_format(&identity, "%s\n%s", getcwd(folder, sizeof folder) ? folder : "", unit->input.path);
    for_each (flag, &job->options->source_flags)
        text_format(&identity, "\n%s", *flag);
    const char *text = text_keep(job->arena, &identity);
    XXH128_hash_t hash = XXH3_128bits(text, strlen(text));
    return arena_format(job->arena, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

/* Without an architecture, the pass is the host's. */
static Pass make_pass(Job *job, const Unit *unit, const Arch *arch)
{
    Pass pass = {.source = unit->input.path, .id = make_id(job, unit), .stem = unit->stem, .is_host = !arch};
    pass.arch = arch ? *arch : job->options->archs.items[0];
    if (arch != job->options->archs.items)
        pass.stem = arena_format(job->arena, "%s.%s%s", unit->stem, arch ? "compute_" : "host",
                                 arch ? arch_suffix(job->arena, *arch) : "");
    pass_choose_host_flags(job, &pass);
    return pass;
}

/* The host's list may leave out system headers; the device's never does, as it is searched for __CUDA_ARCH__. */
static void keep_dependencies(Job *job, Unit *unit, const Pass *pass)
{
    if (pass->is_host || !job->options->dependencies.without_system || job->options->goal > GOAL_OBJECT)
        args_merge(job->arena, &unit->dependencies, &pass->dependencies);
}

static bool run_in_needed_standard(Job *job, Args *command)
{
    const char *standard = NULL;
    size_t before = job->log.size;
    if (job_run(job, command))
        return true;
    if (!raise_standard(&standard, text_string(&job->log) + before))
        return false;
    job_take_messages(job, before);
    args_add(job->arena, command, standard);
    return job_run(job, command);
}

static bool run_host_compiler(Job *job, Unit *unit, const char *action, const char *output)
{
    const Options *options = job->options;
    const char *rule = job_path(job, unit->stem, ".d");
    bool is_c = unit->input.kind == INPUT_C;
    Args command = {0};
    if (!job_start_host_compiler(job, &command))
        return false;
    args_add(job->arena, &command, action, is_c ? NULL : standard_flag(job), options->shared ? "-fPIC" : NULL,
             options->optimization ? arena_format(job->arena, "-O%s", options->optimization) : NULL,
             options->no_warnings ? "-w" : NULL);
    args_extend(job->arena, &command, &options->host_flags);
    add_toolkit_flags(job, &command);
    depend_request(job, &command, rule, options->dependencies.without_system);
    args_add(job->arena, &command, "-x", is_c ? "c" : "c++", unit->input.path, "-o", output);
    return run_in_needed_standard(job, &command) && depend_collect(job, rule, &unit->dependencies);
}

/* Like nvcc, -E shows the device's view. A rule for make takes both. */
bool unit_preprocess(Job *job, Unit *unit, const char *output)
{
    if (unit->input.kind != INPUT_CUDA)
        return run_host_compiler(job, unit, "-E", output);
    bool for_rule = job->options->goal == GOAL_DEPENDENCIES;
    bool with_device = !for_rule || !job->options->dependencies.without_system;
    Pass host = make_pass(job, unit, NULL), device = make_pass(job, unit, job->options->archs.items);
    device.is_quiet = for_rule;
    if ((for_rule && !frontend_preprocess(job, &host, output)) ||
        (with_device && !frontend_preprocess(job, &device, output)))
        return false;
    keep_dependencies(job, unit, &host);
    keep_dependencies(job, unit, &device);
    return true;
}

static bool compile_device(Job *job, Unit *unit, Pass *pass, const char **ptx)
{
    const char *bitcode = job_path(job, pass->stem, ".bc"), *output = job_path(job, pass->stem, ".ptx");
    Args bind = {0};
    args_add(job->arena, &bind, job_toolkit_path(job, BIND_PATH), "device", bitcode,
             unit->has_host_side || job->options->relocatable ? NULL : "expose",
             job->options->restrict_parameters ? "restrict" : NULL);
    args_add(job->arena, &bind, options_want_stepping(job->options) ? "tidy" : NULL);
    if (!frontend_translate(job, pass, bitcode) || !job_run(job, &bind) || !clang_generate(job, pass, bitcode, output))
        return false;
    keep_dependencies(job, unit, pass);
    return (*ptx = job_read(job, output, NULL));
}

static bool read_image(Job *job, Unit *unit, const char **ptx)
{
    size_t size;
    const char *image = job_read(job, unit->input.path, &size);
    Text text = {0};
    Error error;
    bool ok = image && (job->options->dry_run ||
                        image_read_ptx(image, size, job->options->archs.items[0].number, &text, &error) ||
                        job_fail(job, "%s: %s", unit->input.path, error.message));
    *ptx = text_keep(job->arena, &text);
    args_add(job->arena, &unit->dependencies, unit->input.path);
    return ok;
}

bool unit_make_ptx(Job *job, Unit *unit, const char **ptx)
{
    if (unit->input.kind == INPUT_IMAGE)
        return read_image(job, unit, ptx);
    Pass pass = make_pass(job, unit, job->options->archs.items);
    return compile_device(job, unit, &pass, ptx);
}

bool write_fatbin(Job *job, const Args *texts, const char *output)
{
    Text fatbin = {0};
    Error error;
    bool ok = job->options->dry_run || fatbin_write(texts->items, texts->count, &fatbin, &error) ||
              job_fail(job, "%s", error.message);
    ok = ok && job_write(job, output, fatbin.bytes, fatbin.size);
    text_free(&fatbin);
    return ok;
}

/* PTX for an older architecture runs on a newer one, so another is compiled only if the sources can tell it apart. */
static bool compile_variants(Job *job, Unit *unit, bool is_quiet, Args *texts)
{
    const ArchList *archs = &job->options->archs;
    ArchTests tests = {0};
    for_each (arch, archs) {
        if (arch != archs->items && !arch_tests_tell_apart(&tests, arch[-1], *arch))
            continue;
        Pass pass = make_pass(job, unit, arch);
        pass.is_quiet |= is_quiet || texts->count;
        const char *ptx;
        if (!compile_device(job, unit, &pass, &ptx) || !check_ptx(job, unit->input.path, ptx))
            return false;
        args_add(job->arena, texts, ptx);
        if (arch + 1 < archs->items + archs->count)
            arch_tests_find(job, &pass.dependencies, &tests);
    }
    return true;
}

static bool make_fatbin(Job *job, Unit *unit, bool is_quiet, const char *output)
{
    Args texts = {0};
    if (unit->input.kind == INPUT_CUDA)
        return compile_variants(job, unit, is_quiet, &texts) && write_fatbin(job, &texts, output);
    const char *ptx;
    return read_image(job, unit, &ptx) && check_ptx(job, unit->input.path, ptx) &&
           array_push(job->arena, &texts, ptx) && write_fatbin(job, &texts, output);
}

bool unit_make_fatbin(Job *job, Unit *unit, const char *output) { return make_fatbin(job, unit, false, output); }

/* One side of an object, up to where the two join. */
typedef struct {
    Unit unit;
    const char *output;
    Pass pass;
} Side;

static bool compile_device_side(Job *job, void *context)
{
    Side *side = context;
    return make_fatbin(job, &side->unit, true, side->output);
}

static bool compile_host_side(Job *job, void *context)
{
    Side *side = context;
    side->pass = make_pass(job, &side->unit, NULL);
    return frontend_translate(job, &side->pass, side->output);
}

static bool make_cuda_object(Job *job, Unit *unit, const char *output)
{
    Side host = {{unit->input, unit->stem, .has_host_side = true}, .output = job_path(job, unit->stem, ".host.bc")};
    Side device = {host.unit, .output = job_path(job, unit->stem, ".fatbin")};
    if (!job_do_both(job, (Chore){compile_host_side, &host}, (Chore){compile_device_side, &device}))
        return false;
    keep_dependencies(job, unit, &host.pass);
    args_merge(job->arena, &unit->dependencies, &device.unit.dependencies);

    Args bind = {0};
    args_add(job->arena, &bind, job_toolkit_path(job, BIND_PATH), "host", host.output, device.output,
             job_toolkit_path(job, "lib64"), job->options->relocatable ? host.pass.id : NULL);
    return job_run(job, &bind) && clang_generate(job, &host.pass, host.output, output);
}

bool unit_make_object(Job *job, Unit *unit, const char *output)
{
    bool ok = unit->input.kind == INPUT_CUDA ? make_cuda_object(job, unit, output)
                                             : run_host_compiler(job, unit, "-c", output);
    foreign_report_headers(job, &unit->dependencies);
    return ok;
}

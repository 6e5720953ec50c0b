#include "cc/ptxas.h"

#include "cc/driver.h"
#include "cc/unit.h"
#include "cc/version.h"

typedef struct {
    Options options; /* As for `heddle cc -cubin`. */
    const char *text;
} Request;

/* Flags that only steer machine code are ignored, but their values must not be taken for files. */
static const char *const flags_with_values[] = {
    "gpu-name",
    "arch",
    "opt-level",
    "O",
    "maxrregcount",
    "machine",
    "m",
    "entry",
    "e",
    "fmad",
    "def-load-cache",
    "dlcm",
    "def-store-cache",
    "dscm",
    "force-load-cache",
    "flcm",
    "force-store-cache",
    "fscm",
    "maxntid",
    "minnctapersm",
    "split-compile",
    "Ofast-compile",
    "Ofc",
    "allow-expensive-optimizations",
    "register-usage-level",
    "regUsageLevel",
    "device-function-maxrregcount",
    "func-maxrregcount",
};

static bool takes_value(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(flags_with_values); i++)
        if (equal(name, flags_with_values[i]))
            return true;
    return false;
}

static bool is(const char *name, const char *long_name, const char *alias)
{
    return equal(name, long_name) || equal(name, alias);
}

static bool parse(Job *job, const Args *words, Request *request)
{
    Options *options = &request->options;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        if (*word != '-') {
            array_push(job->arena, &options->inputs, (Input){INPUT_IMAGE, word});
            continue;
        }
        const char *start = word + strspn(word, "-"), *value = strchr(start, '=');
        const char *name = arena_copy(job->arena, start, strcspn(start, "="));
        const char **target = is(name, "output-file", "o")         ? &options->output
                              : is(name, "input-as-string", "ias") ? &request->text
                                                                   : NULL;
        if (value)
            value++;
        else if ((target || takes_value(name)) && !(value = ++i < words->count ? words->items[i] : NULL))
            return job_fail(job, "%s needs a value", word);

        if (target)
            *target = value;
        else if (is(name, "gpu-name", "arch") && !arch_parse(value, &(Arch){0}))
            return job_fail(job, "unknown GPU architecture '%s'", value);
        options->relocatable |= is(name, "compile-only", "c");
        options->goal = is(name, "version", "V") ? GOAL_VERSION : is(name, "help", "h") ? GOAL_HELP : options->goal;
    }
    return true;
}

static bool assemble(Job *job, void *context)
{
    Request request = {.options = {.goal = GOAL_CUBIN, .output = "elf.o"}};
    const Options *options = &request.options;
    if (!parse(job, context, &request))
        return false;
    if (options->goal == GOAL_VERSION)
        return puts(HEDDLE_IDENTITY
                    "\nFor build systems, which search for it, it prints this line:\n" COMPATIBLE_RELEASE_LINE) >= 0;
    if (options->goal == GOAL_HELP)
        return puts("Usage: ptxas [-c] [-o OUTPUT] FILE.ptx\n\n"
                    "Checks PTX, and writes a fat binary that holds it and loads wherever a cubin does. With -c, it "
                    "may\n"
                    "refer to other files. Flags that steer machine code are accepted, and have no effect.") >= 0;
    if (options->inputs.count + !!request.text != 1)
        return job_fail(job, "ptxas takes one PTX file");
    if (!job_prepare(job, options))
        return false;

    const char *name = request.text ? "the text given" : options->inputs.items[0].path;
    const char *text = request.text ? request.text : job_read(job, name, NULL);
    Args texts = {0};
    args_add(job->arena, &texts, text);
    return text && check_ptx(job, name, text) && write_fatbin(job, &texts, options->output);
}

int ptxas_main(int argc, char **argv)
{
    Args words = {.items = (const char **)argv, .count = (uint32_t)argc};
    return driver_perform((Chore){assemble, &words});
}

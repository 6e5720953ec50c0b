#include "cc/frontend.h"

#include "cc/dialect/dialect.h"

/* A repair can uncover more: clang checks device code only once all else is right. */
enum { MAX_REPAIRS = 12 };

typedef struct {
    bool ok;
    const char *messages;
} Outcome;

typedef bool Step(Job *job, Pass *pass, const char *output);

/* Runs a step, and holds its messages back. */
static Outcome attempt(Job *job, Pass *pass, Step *step, const char *output)
{
    for (;;) {
        size_t before = job->log.size;
        Outcome outcome = {.ok = step(job, pass, output)};
        outcome.messages = job_take_messages(job, before);
        if (!outcome.ok && raise_standard(&pass->standard, outcome.messages))
            pass->prelude = NULL;
        else if (outcome.ok || !pass_drop_foreign_flags(job, pass, outcome.messages))
            return outcome;
    }
}

static bool conclude(Job *job, Outcome outcome)
{
    text_format(&job->log, "%s", outcome.messages);
    if (!outcome.ok)
        dialect_add_hints(outcome.messages, &job->log);
    return outcome.ok;
}

/* Declarations whose qualifiers differ may compile, and yet mean something else than to nvcc. */
static bool is_settled(Outcome outcome) { return outcome.ok && !strstr(outcome.messages, "[-Wnvcc-compat]"); }

bool frontend_preprocess(Job *job, Pass *pass, const char *output)
{
    return conclude(job, attempt(job, pass, clang_preprocess, output));
}

/* Leaves `outcome` as it is if there is nothing to rewrite, for then clang's messages on the source itself are best. */
static bool translate_rewritten(Job *job, Pass *pass, const char *bitcode, Outcome *outcome)
{
    const Dialect dialect = {job->arena, job->options->device_by_default, &job->log, pass->is_host};
    pass->rewritten = job_path(job, pass->stem, ".ii");
    Outcome preprocessing = attempt(job, pass, clang_preprocess, pass->rewritten);
    if (!preprocessing.ok) {
        *outcome = preprocessing;
        return true;
    }
    const char *plain = job_read(job, pass->rewritten, NULL), *text = plain ? dialect_rewrite(&dialect, plain) : NULL;
    if (!plain || (!text && !dialect_may_repair(&dialect, outcome->messages)))
        return plain;

    text = text ? text : plain;
    for (int repairs = 0; text && repairs <= MAX_REPAIRS; repairs++) {
        if (!job_write(job, pass->rewritten, text, strlen(text)))
            return false;
        Outcome next = attempt(job, pass, clang_translate_rewritten, bitcode);
        if (text != plain || next.ok != outcome->ok)
            *outcome = next;
        text = is_settled(next) ? NULL : dialect_repair(&dialect, text, next.messages);
    }
    return true;
}

/* The prelude may have left the cache meanwhile, so a failure that is not an error at some line is tried without it. So
 * is clang 19's false alarm about its own wrappers in C++20. */
static Outcome translate_as_it_stands(Job *job, Pass *pass, const char *bitcode)
{
    attempt(job, pass, clang_precompile, job_path(job, pass->stem, ".pch"));
    Outcome outcome = attempt(job, pass, clang_translate, bitcode);
    bool is_prelude_at_fault =
        pass->prelude && !outcome.ok &&
        (strstr(outcome.messages, "PCH") || strstr(outcome.messages, "precompiled") ||
         strstr(outcome.messages, "in different modules") || !message_matches(outcome.messages, ":*: error: "));
    pass->prelude = NULL;
    return is_prelude_at_fault ? attempt(job, pass, clang_translate, bitcode) : outcome;
}

bool frontend_translate(Job *job, Pass *pass, const char *bitcode)
{
    Outcome outcome = {.messages = ""};
    if (!job->options->device_by_default) /* That always takes a rewrite. */
        outcome = translate_as_it_stands(job, pass, bitcode);
    return (is_settled(outcome) || translate_rewritten(job, pass, bitcode, &outcome)) && conclude(job, outcome);
}

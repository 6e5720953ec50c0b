#include "cc/depend.h"

#define TARGET "target"

void depend_request(Job *job, Args *command, const char *path, bool without_system)
{
    args_add(job->arena, command, without_system ? "-MMD" : "-MD", "-MT", TARGET, "-MF", path);
}

bool depend_collect(Job *job, const char *path, Args *files)
{
    size_t size;
    const char *rule = job_read(job, path, &size);
    if (!rule || !starts_with(rule, TARGET ":"))
        return rule;
    Args found = {0};
    char *name = arena_alloc(job->arena, size, 1), *out = name;
    for (const char *at = rule + strlen(TARGET ":"); *at; at++) {
        if ((at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || (at[0] == '$' && at[1] == '$')) {
            *out++ = *++at;
        } else if (*at != ' ' && *at != '\n' && !starts_with(at, "\\\n")) {
            *out++ = *at;
        } else if (out != name) {
            args_add(job->arena, &found, equal(name, "/dev/null") ? NULL : name); /* The prelude is built from that. */
            name = ++out;
        }
    }
    args_merge(job->arena, files, &found);
    return true;
}

static void quote_for_make(Text *rule, const char *path)
{
    for (const char *at = path; *at; at++) {
        if (strchr(" #$", *at))
            text_append(rule, *at == '$' ? "$" : "\\", 1);
        text_append(rule, at, 1);
    }
}

void depend_format(Text *rule, const char *target, const Args *files, bool phony)
{
    quote_for_make(rule, target);
    text_format(rule, " :");
    for_each (file, files) {
        text_format(rule, file == files->items ? " " : " \\\n    ");
        quote_for_make(rule, *file);
    }
    text_format(rule, "\n");
    for (uint32_t i = 1; phony && i < files->count; i++) {
        text_format(rule, "\n");
        quote_for_make(rule, files->items[i]);
        text_format(rule, ":\n");
    }
}

#include "cli/environment.h"

#include "base/diag.h"
#include "base/toolkit.h"
#include "cc/args.h"
#include "cli/commands.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    const char *name;
    const char *path; /* In the toolkit folder. */
    bool is_list;     /* The path goes in front of what is there. */
} Variable;

static const Variable variables[] = {
    {"CUDA_HOME", "", false},
    {"CUDA_PATH", "", false},
    {"CUDA_ROOT", "", false},
    {"CUDAToolkit_ROOT", "", false},
    {"CUDA_BIN_PATH", "", false},
    {"CUDACXX", "/bin/nvcc", false},
    {"PATH", "/bin", true},
    {"CPATH", "/include", true},
    {"LIBRARY_PATH", "/lib64/stubs", true}, /* CMake would give no rpath for a folder that is named here. */
    {"LD_RUN_PATH", "/lib64", true},
    {"LD_LIBRARY_PATH", "/lib64", true},
    {"PKG_CONFIG_PATH", "/lib64/pkgconfig", true},
    {"PYTHONPATH", "/libexec/python", true},     /* For sitecustomize.py. */
    {"CMAKE_PREFIX_PATH", "/lib64/cmake", true}, /* For Thrust and CUB. On Debian, CMake looks in no lib64. */
};

static const Variable loader_hook = {"LD_AUDIT", "/libexec/heddle-audit.so", true};

static bool set(const Variable *variable)
{
    Text value = {0};
    text_format(&value, "%s%s", toolkit_root(), variable->path);
    const char *old = variable->is_list ? getenv(variable->name) : NULL;
    bool is_set = old && starts_with(old, text_string(&value)) && (!old[value.size] || old[value.size] == ':');
    if (old && *old)
        text_format(&value, ":%s", old);
    bool ok = is_set || (!value.failed && setenv(variable->name, value.bytes, true) == 0);
    text_free(&value);
    return ok;
}

bool environment_enter(void)
{
    bool ok = set(&loader_hook);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        ok = ok && set(&variables[i]);
    return ok;
}

int command_env(int argc, char **argv)
{
    if (argc) {
        diag_say("error: `heddle env` takes no arguments, but was given '%s'", argv[0]);
        return EXIT_USAGE;
    }
    for (const Variable *variable = variables; variable < variables + COUNT_OF(variables); variable++) {
        Text path = {0}, word = {0};
        text_format(&path, "%s%s", toolkit_root(), variable->path);
        quote_for_shell(&word, text_string(&path));
        if (variable->is_list)
            text_format(&word, "\"${%s:+:$%s}\"", variable->name, variable->name);
        printf("export %s=%s\n", variable->name, text_string(&word));
        text_free(&path);
        text_free(&word);
    }
    return EXIT_SUCCESS;
}

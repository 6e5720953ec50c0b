/* Every exported function refuses a call with nothing but zeros, which gives it a null handle or result pointer. */
#include "unit.h"

#include <dlfcn.h>
#include <regex.h>
#include <stdio.h>

/* Arguments beyond those that a function takes are harmless. */
#define TEN(x) x, x, x, x, x, x, x, x, x, x
typedef int Function(TEN(const void *), TEN(const void *), TEN(const void *));

/* These only have to return: they accept zeros, or their result is no status, as in the legacy cuBLAS. */
static const char exempt[] = "[Dd]estroy|XtFree$|VersionCheck$|SetCapacity$|^cusparseGetMat|^cublas[^L][^_]*$";

static void sweep(const char *library_name, const char *folder)
{
    char path[4096], name[256];
    snprintf(path, sizeof path, LIBRARIES "/lib%s.so", library_name);
    void *library = dlopen(path, RTLD_NOW);
    snprintf(path, sizeof path, SOURCES "/%s/exports.txt", folder);
    FILE *names = fopen(path, "r");
    regex_t pattern;
    assert_true(library && names && regcomp(&pattern, exempt, REG_EXTENDED | REG_NOSUB) == 0);
    while (fscanf(names, "%255s", name) == 1) {
        Function *function = (Function *)dlsym(library, name);
        if (!function)
            fail_msg("%s is not exported", name);
        else if (function(TEN(NULL), TEN(NULL), TEN(NULL)) == 0 && regexec(&pattern, name, 0, NULL, 0) != 0)
            fail_msg("%s succeeded", name);
    }
    regfree(&pattern);
    fclose(names);
}

static void zeros_are_refused(void **state)
{
    (void)state;
    sweep("cublas", "cublas");
    sweep("cublasLt", "cublaslt");
    sweep("cudnn", "cudnn");
    sweep("cufft", "cufft");
    sweep("curand", "curand");
    sweep("cusolver", "cusolver");
    sweep("cusolverMg", "cusolvermg");
    sweep("cusparse", "cusparse");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(zeros_are_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

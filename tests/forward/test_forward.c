/* Loading another maker's libraries beside ours, which have the same sonames. */
#include "libs/common/forward.h"
#include "unit.h"

#include <cublas_v2.h>
#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static void their_libraries_call_one_another(void **state)
{
    setenv("LD_LIBRARY_PATH", OTHER_FOLDER, 1);
    void *solver = forward_open("libcusolver.so.12");
    assert_non_null(solver);
    size_t (*ask_cublas)(void) = (size_t (*)(void))dlsym(solver, "ask_cublas");
    assert_int_equal(ask_cublas(), 77);
    assert_int_equal(cublasGetCudartVersion(), CUDA_VERSION);
    assert_null(forward_open("libcunothing.so.1"));
}

static bool is_of_cublas(const char *name) { return strncmp(name, "cublas", strlen("cublas")) == 0; }
static bool is_of_cufft(const char *name) { return strncmp(name, "cufft", strlen("cufft")) == 0; }

static void finds_what_the_program_imports(void **state)
{
    assert_string_equal(forward_find_import(is_of_cublas), "cublasGetCudartVersion");
    assert_null(forward_find_import(is_of_cufft));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(their_libraries_call_one_another),
        cmocka_unit_test(finds_what_the_program_imports),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

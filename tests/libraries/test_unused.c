/* A program pays only for the libraries that it calls, even if its link line names their archives. */
#include "unit.h"

#include <cuda_runtime_api.h>
#include <link.h>
#include <string.h>

static int refuse_library(struct dl_phdr_info *object, size_t size, void *context)
{
    static const char *const names[] = {"cublas",   "cudnn",    "cufft", "curand", "cusolver",
                                        "cusparse", "openblas", "fftw",  "dnnl"};
    const char *file = strrchr(object->dlpi_name, '/');
    (void)size, (void)context;
    for (size_t i = 0; file && i < sizeof names / sizeof *names; i++)
        if (strstr(file, names[i]))
            fail_msg("%s is loaded", object->dlpi_name);
    return 0;
}

static void the_runtime_loads_no_library(void **state)
{
    (void)state;
    void *memory;
    assert_int_equal(cudaMalloc(&memory, 64), cudaSuccess);
    assert_int_equal(cudaMemset(memory, 0, 64), cudaSuccess);
    assert_int_equal(cudaFree(memory), cudaSuccess);
    dl_iterate_phdr(refuse_library, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_runtime_loads_no_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

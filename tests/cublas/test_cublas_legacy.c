#include "cublas/matrices.h"

#include <cublas.h>

static void letters_values_and_results(void **state)
{
    float host[] = {1, 2, 3, 4}, *a, *c;
    OK(cublasInit());
    OK(cublasAlloc(4, sizeof(float), (void **)&a));
    OK(cublasAlloc(4, sizeof(float), (void **)&c));
    OK(cublasSetVector(4, sizeof(float), host, 1, a, 1));
    cublasSgemm('t', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
    cublasStrmm('L', 'u', 'n', 'U', 2, 2, 1, a, 2, c, 2);
    OK(cublasGetMatrix(2, 2, sizeof(float), c, 2, host, 2));
    assert_memory_equal(host, ((float[]){76, 22, 172, 50}), sizeof host);
    assert_near(cublasSdot(4, a, 1, a, 1), 30, 0);
    assert_int_equal(cublasIsamax(4, c, 1), 3);
    OK(cublasGetError());

    cublasSgemm('x', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
    assert_int_equal(cublasGetError(), CUBLAS_STATUS_INVALID_VALUE);
    OK(cublasGetError());
    OK(cublasFree(a));
    OK(cublasFree(c));
    OK(cublasShutdown());
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(letters_values_and_results)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

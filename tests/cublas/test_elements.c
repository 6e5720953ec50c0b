/* The narrow floats, for every code and every boundary between two. */
#include "cublas/matrices.h"

static const struct {
    cudaDataType type;
    int fraction, bias;
    unsigned largest;
    bool saturates;
} formats[] = {
    {CUDA_R_16F, 10, 15, 0x7bff, false},
    {CUDA_R_16BF, 7, 127, 0x7f7f, false},
    {CUDA_R_8F_E4M3, 3, 7, 0x7e, true},
    {CUDA_R_8F_E5M2, 2, 15, 0x7b, true},
};

static double value_of(size_t f, unsigned code)
{
    unsigned one = 1U << formats[f].fraction, exponent = code / one;
    return ldexp(code % one + (exponent ? one : 0), (int)MAX(exponent, 1) - formats[f].bias - formats[f].fraction);
}

static void each_code_has_its_value(void **state)
{
    for (size_t f = 0; f < COUNT_OF(formats); f++)
        for (uint16_t code = 0; code <= formats[f].largest; code++) {
            assert_near(element_load(&code, formats[f].type), value_of(f, code), 0);
            assert_near(rounded(formats[f].type, -value_of(f, code)), -value_of(f, code), 0);
        }
}

static void stores_round_once_to_nearest_even(void **state)
{
    for (size_t f = 0; f < COUNT_OF(formats); f++)
        for (unsigned code = 0; code < formats[f].largest; code++) {
            double low = value_of(f, code), high = value_of(f, code + 1), middle = (low + high) / 2;
            assert_near(rounded(formats[f].type, middle), code % 2 ? high : low, 0);
            assert_near(rounded(formats[f].type, nextafter(middle, 0)), low, 0);
            assert_near(rounded(formats[f].type, nextafter(middle, INFINITY)), high, 0);
        }
}

static void overflow_and_nan(void **state)
{
    for (size_t f = 0; f < COUNT_OF(formats); f++) {
        double limit = formats[f].saturates ? value_of(f, formats[f].largest) : INFINITY;
        assert_true(creal(rounded(formats[f].type, -1e300)) == -limit);
        assert_true(isnan(creal(rounded(formats[f].type, NAN))));
    }
    assert_near(rounded(CUDA_R_8I, -300), -128, 0);
    assert_near(rounded(CUDA_C_8I, 2.5 + 3.5 * I), 2 + 4 * I, 0);
    assert_int_equal(element_size(CUDA_R_4I), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_code_has_its_value),
        cmocka_unit_test(stores_round_once_to_nearest_even),
        cmocka_unit_test(overflow_and_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

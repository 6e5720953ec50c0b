/* Seeded sequences of calls give the same numbers from our host generators as from NVIDIA's, where that library is
 * installed. The device generators run the same code as our host ones; devices.cu checks that they agree.
 * It has recorded numbers for MT19937, which takes NVIDIA's library seconds to seed. */
#include "unit.h"

#include <curand.h>
#include <dlfcn.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST = 300000 };
static void *theirs;
#define THEIR(name) ((__typeof__(&name))dlsym(theirs, #name))

typedef struct {
    curandGenerator_t ours, theirs;
    double tolerance; /* For normal doubles, which NVIDIA's MTGP32 computes as floats. */
} Twins;

#define BOTH(name, ...) assert_int_equal(name(g.ours, __VA_ARGS__), THEIR(name)(g.theirs, __VA_ARGS__))

/* Without a tolerance, the values must be equal. */
#define COMPARE(name, T, tolerance, ...)                                                                           \
    {                                                                                                              \
        static T got[MOST], want[MOST];                                                                            \
        curandStatus_t status = name(g.ours, got, count, ##__VA_ARGS__);                                           \
        assert_int_equal(status, THEIR(name)(g.theirs, want, count, ##__VA_ARGS__));                               \
        for (size_t i = 0; status == CURAND_STATUS_SUCCESS && i < count; i++)                                      \
            if (got[i] != want[i] && !(fabs((double)got[i] - (double)want[i]) < (tolerance)))                      \
                fail_msg(#name ", value %zu of %zu: %.17g, not %.17g", i, count, (double)got[i], (double)want[i]); \
    }                                                                                                              \
    break

static void compare_call(Twins g, unsigned which, size_t count)
{
    switch (which % 11) {
    case 0: COMPARE(curandGenerate, unsigned, 0);
    case 1: COMPARE(curandGenerateLongLong, unsigned long long, 0);
    case 2: COMPARE(curandGenerateUniform, float, 0);
    case 3: COMPARE(curandGenerateUniformDouble, double, 0);
    case 4: COMPARE(curandGenerateNormal, float, 1e-4, 1, 2);
    case 5: COMPARE(curandGenerateNormalDouble, double, g.tolerance, 1, 2);
    case 6: COMPARE(curandGenerateLogNormal, float, 1e-4, 0.5f, 0.25f);
    case 7: COMPARE(curandGeneratePoisson, unsigned, 0, 3.5);
    case 8: COMPARE(curandGeneratePoisson, unsigned, 2, 900);
    case 9: COMPARE(curandGeneratePoisson, unsigned, 2, 20000);
    default: COMPARE(curandGenerateLogNormalDouble, double, g.tolerance, 0.5, 0.25);
    }
}

static uint64_t random_word(void) { return (uint64_t)random() << 33 ^ (uint64_t)random() << 16 ^ (uint64_t)random(); }

static void compare(curandRngType_t type, curandOrdering_t ordering)
{
    srandom(type + ordering);
    Twins g = {.tolerance = type == CURAND_RNG_PSEUDO_MTGP32 ? 1e-4 : 1e-11};
    assert_int_equal(curandCreateGeneratorHost(&g.ours, type), CURAND_STATUS_SUCCESS);
    assert_int_equal(THEIR(curandCreateGeneratorHost)(&g.theirs, type), CURAND_STATUS_SUCCESS);
    BOTH(curandSetGeneratorOrdering, ordering);
    unsigned dimensions = type >= CURAND_RNG_QUASI_DEFAULT ? 7 : 1;
    BOTH(curandSetQuasiRandomGeneratorDimensions, dimensions);
    bool takes_long_offsets = type < CURAND_RNG_QUASI_DEFAULT || type == CURAND_RNG_QUASI_SOBOL64;
    for (int round = 0; round < 2; round++) {
        uint64_t seed = random_word(), offset = random_word() >> (round && takes_long_offsets ? 20 : 50);
        BOTH(curandSetPseudoRandomGeneratorSeed, seed);
        BOTH(curandSetGeneratorOffset, offset);
        for (unsigned call = 0; call < 14; call++)
            compare_call(g, call * 3, (size_t)random() % (call % 5 ? 20 : MOST / dimensions) * dimensions);
    }
    curandDestroyGenerator(g.ours);
    THEIR(curandDestroyGenerator)(g.theirs);
}

#define STREAM_TEST(name, type, ordering)                       \
    static void name(void **state)                              \
    {                                                           \
        (void)state;                                            \
        compare(CURAND_RNG_##type, CURAND_ORDERING_##ordering); \
    }
STREAM_TEST(xorwow, PSEUDO_XORWOW, PSEUDO_DEFAULT)
STREAM_TEST(xorwow_seeded, PSEUDO_XORWOW, PSEUDO_SEEDED)
STREAM_TEST(mrg32k3a, PSEUDO_MRG32K3A, PSEUDO_DEFAULT)
STREAM_TEST(mrg32k3a_legacy, PSEUDO_MRG32K3A, PSEUDO_LEGACY)
STREAM_TEST(philox, PSEUDO_PHILOX4_32_10, PSEUDO_DEFAULT)
STREAM_TEST(mtgp32, PSEUDO_MTGP32, PSEUDO_DEFAULT)
STREAM_TEST(mtgp32_legacy, PSEUDO_MTGP32, PSEUDO_LEGACY)
STREAM_TEST(scrambled_sobol32, QUASI_SCRAMBLED_SOBOL32, QUASI_DEFAULT)
STREAM_TEST(scrambled_sobol64, QUASI_SCRAMBLED_SOBOL64, QUASI_DEFAULT)
STREAM_TEST(sobol32, QUASI_SOBOL32, QUASI_DEFAULT)
STREAM_TEST(sobol64, QUASI_SOBOL64, QUASI_DEFAULT)

#define COMPARE_TABLES(name, T, ...)                                                    \
    do {                                                                                \
        T *got, *want;                                                                  \
        assert_int_equal(name(&got, ##__VA_ARGS__), THEIR(name)(&want, ##__VA_ARGS__)); \
        assert_memory_equal(got, want, 20000 * sizeof *got);                            \
    } while (0)

static void direction_vectors(void **state)
{
    (void)state;
    COMPARE_TABLES(curandGetDirectionVectors32, curandDirectionVectors32_t, CURAND_DIRECTION_VECTORS_32_JOEKUO6);
    COMPARE_TABLES(curandGetDirectionVectors64, curandDirectionVectors64_t, CURAND_DIRECTION_VECTORS_64_JOEKUO6);
    COMPARE_TABLES(curandGetDirectionVectors32, curandDirectionVectors32_t,
                   CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6);
    COMPARE_TABLES(curandGetDirectionVectors64, curandDirectionVectors64_t,
                   CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6);
    COMPARE_TABLES(curandGetScrambleConstants32, unsigned);
    COMPARE_TABLES(curandGetScrambleConstants64, unsigned long long);
}

int main(int argc, char **argv)
{
#ifdef __SANITIZE_ADDRESS__
    puts("skipped: AddressSanitizer does not allow RTLD_DEEPBIND");
    return 77;
#endif
    theirs = dlopen("/usr/local/cuda/lib64/libcurand.so.10", RTLD_NOW | RTLD_DEEPBIND);
    if (!theirs) {
        puts("skipped: NVIDIA's cuRAND is not installed");
        return 77;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xorwow),
        cmocka_unit_test(xorwow_seeded),
        cmocka_unit_test(mrg32k3a),
        cmocka_unit_test(mrg32k3a_legacy),
        cmocka_unit_test(mtgp32),
        cmocka_unit_test(mtgp32_legacy),
        cmocka_unit_test(scrambled_sobol32),
        cmocka_unit_test(scrambled_sobol64),
        cmocka_unit_test(philox),
        cmocka_unit_test(sobol32),
        cmocka_unit_test(sobol64),
        cmocka_unit_test(direction_vectors),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}

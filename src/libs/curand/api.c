/* cuRAND's entry points: each checks its arguments and makes one call. */
#include "libs/curand/directions.h"
#include "libs/curand/generator.h"
#include "libs/curand/histogram.h"

#include <stdlib.h>

#define API HEDDLE_API curandStatus_t

static const Kind kinds[] = {
    {CURAND_RNG_PSEUDO_DEFAULT, ENGINE_xorwow, false},          {CURAND_RNG_PSEUDO_XORWOW, ENGINE_xorwow, false},
    {CURAND_RNG_PSEUDO_MRG32K3A, ENGINE_mrg32k3a, false},       {CURAND_RNG_PSEUDO_PHILOX4_32_10, ENGINE_philox, false},
    {CURAND_RNG_PSEUDO_MTGP32, ENGINE_mtgp32, false},           {CURAND_RNG_PSEUDO_MT19937, ENGINE_mt19937, false},
    {CURAND_RNG_QUASI_DEFAULT, ENGINE_sobol32, false},          {CURAND_RNG_QUASI_SOBOL32, ENGINE_sobol32, false},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL32, ENGINE_sobol32, true}, {CURAND_RNG_QUASI_SOBOL64, ENGINE_sobol64, false},
    {CURAND_RNG_QUASI_SCRAMBLED_SOBOL64, ENGINE_sobol64, true},
};

static curandStatus_t give(int *place, int value)
{
    if (!place)
        return CURAND_STATUS_OUT_OF_RANGE;
    *place = value;
    return CURAND_STATUS_SUCCESS;
}

API curandGetVersion(int *version) { return give(version, CURAND_VERSION); }

API curandGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {
        [MAJOR_VERSION] = CURAND_VER_MAJOR, [MINOR_VERSION] = CURAND_VER_MINOR, [PATCH_LEVEL] = CURAND_VER_PATCH};
    return (unsigned)type < COUNT_OF(parts) ? give(value, parts[type]) : CURAND_STATUS_OUT_OF_RANGE;
}

static curandStatus_t create(Generator **generator, curandRngType_t type, bool on_device)
{
    const Kind *kind = kinds;
    while (kind < kinds + COUNT_OF(kinds) && kind->type != type)
        kind++;
    if (kind == kinds + COUNT_OF(kinds))
        return CURAND_STATUS_TYPE_ERROR;
    CUcontext context = NULL;
    if (!generator || (on_device && library_context(&context) != CUDA_SUCCESS))
        return CURAND_STATUS_INITIALIZATION_FAILED;
    Generator *g = malloc(sizeof *g);
    if (!g)
        return CURAND_STATUS_ALLOCATION_FAILED;
    *g = (Generator){.kind = kind, .context = context, .ordering = CURAND_ORDERING_PSEUDO_DEFAULT, .dimensions = 1};
    *generator = g;
    return CURAND_STATUS_SUCCESS;
}

API curandCreateGenerator(Generator **generator, curandRngType_t type) { return create(generator, type, true); }
API curandCreateGeneratorHost(Generator **generator, curandRngType_t type) { return create(generator, type, false); }

API curandDestroyGenerator(Generator *g)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    generator_free(g);
    return CURAND_STATUS_SUCCESS;
}

API curandSetStream(Generator *g, cudaStream_t stream)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    g->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

static curandStatus_t restart(Generator *g)
{
    g->started = false;
    return CURAND_STATUS_SUCCESS;
}

API curandSetPseudoRandomGeneratorSeed(Generator *g, unsigned long long seed)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (is_quasi(g))
        return CURAND_STATUS_TYPE_ERROR;
    g->seed = seed;
    return restart(g);
}

API curandSetGeneratorOffset(Generator *g, unsigned long long offset)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (is_twister(g))
        return CURAND_STATUS_TYPE_ERROR;
    g->offset = offset;
    return restart(g);
}

static bool has_ordering(const Generator *g, curandOrdering_t order)
{
    switch (order) {
    case CURAND_ORDERING_PSEUDO_BEST:
    case CURAND_ORDERING_PSEUDO_DEFAULT:
    case CURAND_ORDERING_PSEUDO_LEGACY: return !is_quasi(g);
    case CURAND_ORDERING_PSEUDO_SEEDED: return g->kind->engine == ENGINE_xorwow;
    case CURAND_ORDERING_PSEUDO_DYNAMIC:
        return !is_quasi(g) && g->context && g->kind->type != CURAND_RNG_PSEUDO_MT19937;
    case CURAND_ORDERING_QUASI_DEFAULT: return is_quasi(g);
    }
    return false;
}

API curandSetGeneratorOrdering(Generator *g, curandOrdering_t order)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!has_ordering(g, order))
        return CURAND_STATUS_OUT_OF_RANGE;
    g->ordering = order;
    return restart(g);
}

API curandSetQuasiRandomGeneratorDimensions(Generator *g, unsigned dimensions)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_quasi(g))
        return CURAND_STATUS_TYPE_ERROR;
    if (dimensions == 0 || dimensions > SOBOL_DIMENSIONS)
        return CURAND_STATUS_OUT_OF_RANGE;
    g->dimensions = dimensions;
    return restart(g);
}

static curandStatus_t generate(Generator *g, Task task, void *output, size_t count, double mean, double stddev)
{
    if (!g)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (count % (comes_in_pairs(g, task) ? 2 : g->dimensions))
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    if (count && !output)
        return CURAND_STATUS_OUT_OF_RANGE;
    return generator_fill(g, task, output, count, mean, stddev);
}

static curandStatus_t generate_bits(Generator *g, void *output, size_t count, bool wide)
{
    if (g && count && wide != (g->kind->engine == ENGINE_sobol64))
        return CURAND_STATUS_TYPE_ERROR;
    return generate(g, TASK_bits, output, count, 0, 0);
}

API curandGenerateSeeds(Generator *g) { return generate(g, TASK_bits, NULL, 0, 0, 0); }
API curandGenerate(Generator *g, unsigned *output, size_t count) { return generate_bits(g, output, count, false); }
API curandGenerateLongLong(Generator *g, unsigned long long *output, size_t count)
{
    return generate_bits(g, output, count, true);
}

#define REAL_DISTRIBUTIONS(Real, Suffix, suffix)                                                          \
    API curandGenerateUniform##Suffix(Generator *g, Real *output, size_t count)                           \
    {                                                                                                     \
        return generate(g, TASK_uniform##suffix, output, count, 0, 0);                                    \
    }                                                                                                     \
    API curandGenerateNormal##Suffix(Generator *g, Real *output, size_t count, Real mean, Real stddev)    \
    {                                                                                                     \
        return generate(g, TASK_normal##suffix, output, count, mean, stddev);                             \
    }                                                                                                     \
    API curandGenerateLogNormal##Suffix(Generator *g, Real *output, size_t count, Real mean, Real stddev) \
    {                                                                                                     \
        return generate(g, TASK_log_normal##suffix, output, count, mean, stddev);                         \
    }
REAL_DISTRIBUTIONS(float, , )
REAL_DISTRIBUTIONS(double, Double, _double)

static bool is_rate(double lambda) { return lambda > 0 && lambda <= UINT32_MAX; }

API curandGeneratePoisson(Generator *g, unsigned *output, size_t count, double lambda)
{
    return g && !is_rate(lambda) ? CURAND_STATUS_OUT_OF_RANGE : generate(g, TASK_poisson, output, count, lambda, 0);
}

/* The methods differ only in speed. */
API curandGeneratePoissonMethod(Generator *g, unsigned *output, size_t count, double lambda, curandMethod_t method)
{
    return (unsigned)method > CURAND_POISSON ? CURAND_STATUS_OUT_OF_RANGE
                                             : curandGeneratePoisson(g, output, count, lambda);
}

static curandStatus_t get_table(void **table, unsigned bits, bool scrambled, bool constants)
{
    if (!table)
        return CURAND_STATUS_OUT_OF_RANGE;
    const Directions *directions = directions_get(bits, scrambled);
    if (!directions)
        return CURAND_STATUS_ALLOCATION_FAILED;
    *table = constants ? directions->constants : directions->vectors;
    return CURAND_STATUS_SUCCESS;
}

#define SOBOL_TABLES(bits, Word)                                                                                     \
    API curandGetDirectionVectors##bits(curandDirectionVectors##bits##_t *vectors[], curandDirectionVectorSet_t set) \
    {                                                                                                                \
        bool scrambled = set == CURAND_SCRAMBLED_DIRECTION_VECTORS_##bits##_JOEKUO6;                                 \
        if (!scrambled && set != CURAND_DIRECTION_VECTORS_##bits##_JOEKUO6)                                          \
            return CURAND_STATUS_OUT_OF_RANGE;                                                                       \
        return get_table((void **)vectors, bits, scrambled, false);                                                  \
    }                                                                                                                \
    API curandGetScrambleConstants##bits(Word **constants) { return get_table((void **)constants, bits, true, true); }
SOBOL_TABLES(32, unsigned)
SOBOL_TABLES(64, unsigned long long)

API curandCreatePoissonDistribution(double lambda, curandDiscreteDistribution_t *distribution)
{
    if (!distribution)
        return CURAND_STATUS_NOT_INITIALIZED;
    if (!is_rate(lambda))
        return CURAND_STATUS_OUT_OF_RANGE;
    return histogram_create(lambda, distribution);
}

API curandDestroyDistribution(curandDiscreteDistribution_t distribution)
{
    bool freed = distribution && cuMemFree((CUdeviceptr)distribution) == CUDA_SUCCESS;
    return freed ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

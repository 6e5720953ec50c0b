/* Turns the generators' bits into uniform, normal, log-normal and Poisson values. Which bits go into which value is
 * part of the interface, as programs rely on getting the same numbers from a seed. */
#ifndef HEDDLE_CURAND_DISTRIBUTIONS_H
#define HEDDLE_CURAND_DISTRIBUTIONS_H

#define CURAND_2POW32_INV 2.3283064e-10f
#define CURAND_2POW32_INV_DOUBLE 2.3283064365386963e-10
#define CURAND_2POW53_INV_DOUBLE 1.1102230246251565e-16
#define CURAND_2PI 6.2831855f

/* Above 0, and up to and including 1. */
__HEDDLE_CURAND float _curand_uniform(unsigned int x) { return x * CURAND_2POW32_INV + CURAND_2POW32_INV / 2; }
__HEDDLE_CURAND float _curand_uniform(unsigned long long x) { return _curand_uniform((unsigned)(x >> 32)); }
__HEDDLE_CURAND double _curand_uniform_double(unsigned int x) { return (x + 1.0) * CURAND_2POW32_INV_DOUBLE; }
__HEDDLE_CURAND double _curand_uniform_double(unsigned long long x)
{
    return ((x >> 11) + 0.5) * CURAND_2POW53_INV_DOUBLE;
}
__HEDDLE_CURAND double _curand_uniform_double_hq(unsigned int x, unsigned int y)
{
    return _curand_uniform_double((x ^ (unsigned long long)y << 21) << 11);
}
__HEDDLE_CURAND float4 _curand_uniform4(uint4 x)
{
    return make_float4(_curand_uniform(x.x), _curand_uniform(x.y), _curand_uniform(x.z), _curand_uniform(x.w));
}

template <class State> __HEDDLE_CURAND float curand_uniform(State *state) { return _curand_uniform(curand(state)); }
template <class State> __HEDDLE_CURAND double curand_uniform_double(State *state)
{
    return _curand_uniform_double(curand(state));
}

__HEDDLE_CURAND double curand_uniform_double(curandStateXORWOW_t *state)
{
    unsigned first = curand(state);
    return _curand_uniform_double_hq(first, curand(state));
}

__HEDDLE_CURAND double curand_uniform_double(curandStateMRG32k3a_t *state)
{
    return curand_MRG32k3a(state) * 2.3283065498378288e-10;
}
__HEDDLE_CURAND float curand_uniform(curandStateMRG32k3a_t *state) { return (float)curand_uniform_double(state); }

namespace __heddle_curand
{
__HEDDLE_CURAND float2 box_muller(float u, float v)
{
    float radius = sqrtf(-2 * logf(u)), sine, cosine;
#ifdef __CUDA_ARCH__
    __sincosf(v * CURAND_2PI, &sine, &cosine);
#else
    sincosf(v * CURAND_2PI, &sine, &cosine);
#endif
    return make_float2(radius * sine, radius * cosine);
}

__HEDDLE_CURAND double2 box_muller(double u, double v)
{
    double radius = sqrt(-2 * log(u)), sine, cosine;
    sincospi(2 * v, &sine, &cosine);
    return make_double2(radius * sine, radius * cosine);
}

/* The normal value that has this share of the distribution below it. Each half of the range is measured from its own
 * end, so both tails are finely resolved. */
template <class Real, class Word> __HEDDLE_CURAND Real normal_quantile(Word x)
{
    bool upper = x > (Word)1 << (8 * sizeof(Word) - 1);
    x = upper ? ~x : x;
    Real p = sizeof(Real) == 4   ? (Real)_curand_uniform(x)
             : sizeof(Word) == 4 ? (Real)((x + 0.5) * CURAND_2POW32_INV_DOUBLE)
                                 : (Real)_curand_uniform_double(x);
    return upper ? -normcdfinv(p) : normcdfinv(p);
}

/* By inversion, which takes one uniform value and so suits every generator. A large lambda uses the normal-based
 * expansion in Giles, "Approximation of the inverse Poisson cumulative distribution function", 2016. */
__HEDDLE_CURAND unsigned poisson_quantile(double u, double lambda)
{
    u = fmin(u, 1 - 1e-12);
    if (lambda >= 64) {
        double w = normcdfinv(u), w2 = w * w, root = sqrt(lambda);
        double correction = (2 + w2) * (1.0 / 6 - w / (72 * root)) + (w2 * (3 * w2 + 7) - 16) / (810 * lambda);
        return (unsigned)fmin(fmax(lambda + root * w + correction, 0.0), 4294967295.0);
    }
    unsigned k = 0;
    for (double term = exp(-lambda), below = term; below < u && term > 0; below += term)
        term *= lambda / ++k;
    return k;
}

__HEDDLE_CURAND unsigned poisson_of_normal(double normal, double lambda)
{
    return (unsigned)fmin(fmax(sqrt(lambda) * normal + lambda + 0.5, 0.0), 4294967295.0);
}

/* Knuth's way, which takes a uniform value for each event. */
template <class State> __HEDDLE_CURAND unsigned count_events(State *state, float lambda)
{
    unsigned k = 0;
    for (float product = expf(lambda); (product *= curand_uniform(state)) > 1;)
        k++;
    return k;
}

/* Looks a word up in a square histogram (Marsaglia, Tsang and Wang, 2004). */
template <class Word>
__HEDDLE_CURAND unsigned histogram_column(Word word, const double *limits, const unsigned *aliases, unsigned length)
{
    double u = _curand_uniform_double(word);
    unsigned j = (unsigned)fmin(u * length, length - 1.0);
    return u < limits[j] ? j : aliases[j];
}

template <class Real> __HEDDLE_CURAND Real log_normal(Real normal, Real mean, Real stddev)
{
    return exp(mean + stddev * normal);
}

template <class State> __HEDDLE_CURAND float next_normal(State *state)
{
    if ((state->boxmuller_flag = !state->boxmuller_flag)) {
        float2 pair = curand_normal2(state);
        state->boxmuller_extra = pair.y;
        return pair.x;
    }
    return state->boxmuller_extra;
}

template <class State> __HEDDLE_CURAND double next_normal_double(State *state)
{
    if ((state->boxmuller_flag_double = !state->boxmuller_flag_double)) {
        double2 pair = curand_normal2_double(state);
        state->boxmuller_extra_double = pair.y;
        return pair.x;
    }
    return state->boxmuller_extra_double;
}
} // namespace __heddle_curand

/* Philox gives four words at a time. */
__HEDDLE_CURAND float4 curand_uniform4(curandStatePhilox4_32_10_t *state) { return _curand_uniform4(curand4(state)); }

__HEDDLE_CURAND double2 curand_uniform2_double(curandStatePhilox4_32_10_t *state)
{
    uint4 x = curand4(state);
    return make_double2(_curand_uniform_double_hq(x.x, x.y), _curand_uniform_double_hq(x.z, x.w));
}

__HEDDLE_CURAND float4 curand_normal4(curandStatePhilox4_32_10_t *state)
{
    float4 u = curand_uniform4(state);
    float2 a = __heddle_curand::box_muller(u.x, u.y), b = __heddle_curand::box_muller(u.z, u.w);
    return make_float4(a.x, a.y, b.x, b.y);
}

__HEDDLE_CURAND double2 curand_normal2_double(curandStatePhilox4_32_10_t *state)
{
    double2 u = curand_uniform2_double(state);
    return __heddle_curand::box_muller(u.x, u.y);
}

template <class State> __HEDDLE_CURAND float2 curand_normal2(State *state)
{
    float u = curand_uniform(state);
    return __heddle_curand::box_muller(u, curand_uniform(state));
}

template <class State> __HEDDLE_CURAND double2 curand_normal2_double(State *state)
{
    double u = curand_uniform_double(state);
    return __heddle_curand::box_muller(u, curand_uniform_double(state));
}

/* Pairs would spoil the evenness of a quasirandom sequence, so only the pseudorandom generators use them. */
template <class State> __HEDDLE_CURAND float curand_normal(State *state)
{
    return __heddle_curand::normal_quantile<float>(curand(state));
}
template <class State> __HEDDLE_CURAND double curand_normal_double(State *state)
{
    return __heddle_curand::normal_quantile<double>(curand(state));
}
#define __HEDDLE_NORMALS_IN_PAIRS(State)                                                              \
    __HEDDLE_CURAND float curand_normal(State *state) { return __heddle_curand::next_normal(state); } \
    __HEDDLE_CURAND double curand_normal_double(State *state) { return __heddle_curand::next_normal_double(state); }
__HEDDLE_NORMALS_IN_PAIRS(curandStateXORWOW_t)
__HEDDLE_NORMALS_IN_PAIRS(curandStateMRG32k3a_t)
__HEDDLE_NORMALS_IN_PAIRS(curandStatePhilox4_32_10_t)

#define __HEDDLE_TWICE_TWO_DOUBLES(kind)                                                \
    __HEDDLE_CURAND double4 curand_##kind##4_double(curandStatePhilox4_32_10_t * state) \
    {                                                                                   \
        double2 a = curand_##kind##2_double(state), b = curand_##kind##2_double(state); \
        return make_double4(a.x, a.y, b.x, b.y);                                        \
    }
__HEDDLE_TWICE_TWO_DOUBLES(uniform)
__HEDDLE_TWICE_TWO_DOUBLES(normal)

#define __HEDDLE_LOG_NORMALS(Real, suffix)                                                                          \
    template <class State> __HEDDLE_CURAND Real curand_log_normal##suffix(State *state, Real mean, Real stddev)     \
    {                                                                                                               \
        return __heddle_curand::log_normal(curand_normal##suffix(state), mean, stddev);                             \
    }                                                                                                               \
    template <class State> __HEDDLE_CURAND Real##2 curand_log_normal2##suffix(State *state, Real mean, Real stddev) \
    {                                                                                                               \
        using __heddle_curand::log_normal;                                                                          \
        Real##2 n = curand_normal2##suffix(state);                                                                  \
        return make_##Real##2(log_normal(n.x, mean, stddev), log_normal(n.y, mean, stddev));                        \
    }                                                                                                               \
    __HEDDLE_CURAND Real##4 curand_log_normal4##suffix(curandStatePhilox4_32_10_t *state, Real mean, Real stddev)   \
    {                                                                                                               \
        using __heddle_curand::log_normal;                                                                          \
        Real##4 n = curand_normal4##suffix(state);                                                                  \
        return make_##Real##4(log_normal(n.x, mean, stddev), log_normal(n.y, mean, stddev),                         \
                              log_normal(n.z, mean, stddev), log_normal(n.w, mean, stddev));                        \
    }
__HEDDLE_LOG_NORMALS(float, )
__HEDDLE_LOG_NORMALS(double, _double)

template <class State> __HEDDLE_CURAND unsigned int curand_poisson(State *state, double lambda)
{
    return __heddle_curand::poisson_quantile(_curand_uniform_double(curand(state)), lambda);
}

#define __HEDDLE_PSEUDO_POISSON(State)                                                            \
    __HEDDLE_CURAND unsigned int curand_poisson(State *state, double lambda)                      \
    {                                                                                             \
        using namespace __heddle_curand;                                                          \
        return lambda < 64     ? count_events(state, (float)lambda)                               \
               : lambda > 4000 ? poisson_of_normal(curand_normal_double(state), lambda)           \
                               : poisson_quantile(_curand_uniform_double(curand(state)), lambda); \
    }
__HEDDLE_PSEUDO_POISSON(curandStateXORWOW_t)
__HEDDLE_PSEUDO_POISSON(curandStateMRG32k3a_t)
__HEDDLE_PSEUDO_POISSON(curandStatePhilox4_32_10_t)

__HEDDLE_CURAND uint4 curand_poisson4(curandStatePhilox4_32_10_t *state, double lambda)
{
    uint4 k = {curand_poisson(state, lambda), curand_poisson(state, lambda), curand_poisson(state, lambda),
               curand_poisson(state, lambda)};
    return k;
}

template <class State>
__HEDDLE_CURAND unsigned int curand_discrete(State *state, curandDiscreteDistribution_t distribution)
{
    if (distribution->method != CURAND_M2)
        return __heddle_curand::poisson_of_normal(curand_normal_double(state), distribution->mean);
    const curandDistributionM2Shift_st *range = distribution->M2;
    return range->shift +
           __heddle_curand::histogram_column(curand(state), range->histogram->V, range->histogram->K, range->length);
}

__HEDDLE_CURAND uint4 curand_discrete4(curandStatePhilox4_32_10_t *state, curandDiscreteDistribution_t distribution)
{
    uint4 k = {curand_discrete(state, distribution), curand_discrete(state, distribution),
               curand_discrete(state, distribution), curand_discrete(state, distribution)};
    return k;
}

#endif

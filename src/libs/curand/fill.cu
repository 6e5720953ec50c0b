/* What one thread does for each engine and task. The order of the output is cuRAND's: XORWOW and MRG32k3a deal values
 * round their lanes, Philox deals four at a time round its subsequences, and Sobol groups by dimension. */
#include "libs/curand/fill.h"

#include <curand_kernel.h>

#define WORKER __HEDDLE_CURAND

namespace
{
using Philox = curandStatePhilox4_32_10_t;
static_assert(sizeof(curandStateXORWOW_t) == STATE_SIZE && sizeof(curandStateMRG32k3a_t) == STATE_SIZE, "");

/* A word that has been drawn already, in the guise of a generator. */
template <class Word> struct Drawn {
    Word word;
};
template <class Word> WORKER Word curand(Drawn<Word> *drawn) { return drawn->word; }

template <Task task> constexpr bool is_normal = task >= TASK_normal;
template <Task task>
constexpr bool is_double = task == TASK_uniform_double || task == TASK_normal_double || task == TASK_log_normal_double;

template <Task task, class Real> WORKER Real shaped(Real normal, const Fill &f)
{
    if constexpr (task >= TASK_log_normal)
        return __heddle_curand::log_normal(normal, Real(f.mean), Real(f.stddev));
    return Real(f.mean) + Real(f.stddev) * normal;
}

template <Task task, class State> WORKER auto draw(State *state, const Fill &f)
{
    if constexpr (is_normal<task> && is_double<task>)
        return shaped<task>(curand_normal_double(state), f);
    else if constexpr (is_normal<task>)
        return shaped<task>(curand_normal(state), f);
    else if constexpr (task == TASK_uniform_double)
        return curand_uniform_double(state);
    else if constexpr (task == TASK_uniform)
        return curand_uniform(state);
    else if constexpr (task == TASK_poisson)
        return curand_poisson(state, f.mean);
    else
        return curand(state);
}

template <class T> WORKER void put(const Fill &f, uint64_t i, T value) { static_cast<T *>(f.output)[i] = value; }

/* A turn is one value, or one pair of normal values; the position counts turns. */
template <Task task, class State> WORKER void deal(const Fill &f, unsigned thread)
{
    State *states = static_cast<State *>(f.memory);
    unsigned first = f.position % f.lanes;
    if constexpr (task == TASK_start) {
        uint64_t offset = f.position / f.lanes + (thread < first);
        curand_init(f.seeded ? f.seed + 3133713ull * thread : f.seed, f.seeded ? 0 : thread, offset, &states[thread]);
    } else {
        constexpr int turn = is_normal<task> ? 2 : 1;
        unsigned lane = first + thread < f.lanes ? first + thread : first + thread - f.lanes;
        State state = states[lane];
        state.boxmuller_flag = state.boxmuller_flag_double = 0;
        for (uint64_t i = thread * turn; i < f.count; i += f.lanes * turn) {
            put(f, i, draw<task>(&state, f));
            if constexpr (turn == 2)
                put(f, i + 1, draw<task>(&state, f));
        }
        states[lane] = state;
    }
}

template <Task task> WORKER void xorwow(const Fill &f, unsigned thread) { deal<task, curandStateXORWOW_t>(f, thread); }
template <Task task> WORKER void mrg32k3a(const Fill &f, unsigned thread)
{
    deal<task, curandStateMRG32k3a_t>(f, thread);
}

template <Task task> WORKER void philox_turn(const Fill &f, uint64_t first, unsigned subsequence, uint64_t block)
{
    Philox state;
    curand_init(f.seed, subsequence, 4 * block, &state);
    [[maybe_unused]] double2 pair;
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        decltype(draw<task>(&state, f)) value;
        if constexpr (task == TASK_uniform_double)
            value = i % 2 ? pair.y : (pair = curand_uniform2_double(&state)).x;
        else
            value = draw<task>(&state, f);
        if (first + i < f.count)
            put(f, first + i, value);
    }
}

/* A turn is four values, from one block of the cipher or for doubles from two; the position counts values. A lane's
 * state is the number of its next block, which a turn that is cut short leaves for the next call. */
template <Task task> WORKER void philox(const Fill &f, unsigned thread)
{
    uint64_t *blocks = static_cast<uint64_t *>(f.memory), skipped = f.position % 4;
    unsigned first = f.position / 4 % PHILOX_LANES, lane = (first + thread) % PHILOX_LANES;
    if constexpr (task == TASK_start) {
        blocks[thread] = f.position / 4 / PHILOX_LANES + (thread < first);
    } else {
        uint64_t block = blocks[lane], end = skipped + f.count;
        for (uint64_t i = 4 * thread; i < end; i += 4 * PHILOX_LANES) {
            philox_turn<task>(f, i - skipped, lane, block);
            block += i + 4 > end ? 0 : is_double<task> ? 2 : 1;
        }
        blocks[lane] = block;
    }
}

/* Points that are 2^k apart differ by two direction vectors (Bradley and others, "Parallelization techniques for
 * random number generators", 2011). */
template <Task task, class Word> WORKER void sobol(const Fill &f, unsigned thread)
{
    constexpr int bits = 8 * sizeof(Word);
    int log_lanes = __builtin_ctz(f.lanes);
    unsigned dimension = thread >> log_lanes, lane = thread & (f.lanes - 1);
    const Word *directions = static_cast<const Word *>(f.memory) + dimension * (bits + 1);
    Word point = Word(f.position + lane);
    Drawn<Word> drawn = {directions[bits] ^ __heddle_curand::sobol_point(directions, point)};
    for (uint64_t i = lane; i < f.count; i += f.lanes, point += f.lanes) {
        put(f, dimension * f.count + i, draw<task>(&drawn, f));
        drawn.word ^= directions[log_lanes - 1] ^ directions[__heddle_curand::gray_change(point | (f.lanes - 1))];
    }
}

template <Task task> WORKER void sobol32(const Fill &f, unsigned thread) { sobol<task, unsigned>(f, thread); }
template <Task task> WORKER void sobol64(const Fill &f, unsigned thread) { sobol<task, unsigned long long>(f, thread); }
} // namespace

#ifdef AS_KERNELS
#define KERNEL(engine, task)                                              \
    extern "C" __global__ void curand_##engine##_##task(Fill fill)        \
    {                                                                     \
        engine<TASK_##task>(fill, blockIdx.x * blockDim.x + threadIdx.x); \
    }
#define KERNELS(engine) TASKS(KERNEL, engine)
ENGINES(KERNELS)
#else
#define ENTRY(engine, task) engine<TASK_##task>,
#define ROW(engine) {TASKS(ENTRY, engine)},

void fill_on_host(Engine engine, Task task, const Fill *fill)
{
    static void (*const workers[ENGINE_COUNT][TASK_COUNT])(const Fill &, unsigned) = {ENGINES(ROW)};
    for (unsigned thread = 0; thread < fill->threads; thread++)
        workers[engine][task](*fill, thread);
}
#endif

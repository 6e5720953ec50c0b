/* What one thread does for each engine and task. The order of the output is cuRAND's: XORWOW and MRG32k3a deal values
 * round their lanes, Philox deals four at a time round its subsequences, MTGP32 256 at a time and MT19937 eight,
 * and Sobol groups by dimension. */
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

WORKER double *limits_of(Histogram *h) { return reinterpret_cast<double *>(h + 1); }
WORKER unsigned *aliases_of(Histogram *h) { return reinterpret_cast<unsigned *>(limits_of(h) + h->range.length); }

/* Passes over the columns until none is short, topping each short one up from the last that is tall. */
WORKER void level(double *height, unsigned *alias, unsigned length)
{
    double mean = 1.0 / length;
    unsigned tall = length - 1;
    for (unsigned j = 0, idle = 0; idle < length; j = (j + 1) % length, idle++) {
        if (height[j] >= mean || alias[j] != j)
            continue;
        while (height[tall] <= mean)
            if (tall-- == 0)
                return;
        alias[j] = tall;
        height[tall] -= mean - height[j];
        idle = 0;
    }
}

/* Leaves a histogram that is right already. */
WORKER void tabulate(Histogram *h, PoissonRange range)
{
    if (h->range.lambda == range.lambda)
        return;
    h->range = range;
    double *limits = limits_of(h);
    unsigned *aliases = aliases_of(h);
    for (unsigned j = 0; j < range.length; j++) {
        limits[j] = exp(POISSON_LOG_PROBABILITY(range.first + j, range.lambda));
        aliases[j] = j;
    }
    level(limits, aliases, range.length);
    for (unsigned j = 0; j < range.length; j++)
        limits[j] += double(j) / range.length;
}

template <class State> WORKER unsigned tabled_poisson(State *state, Histogram *h)
{
    return h->range.first +
           __heddle_curand::histogram_column(curand(state), limits_of(h), aliases_of(h), h->range.length);
}

template <class State> WORKER unsigned poisson(State *state, const Fill &f)
{
    return __heddle_curand::poisson_of_normal(curand_normal(state), f.mean);
}
template <class Word> WORKER unsigned poisson(Drawn<Word> *drawn, const Fill &f)
{
    return f.inverts ? __heddle_curand::poisson_quantile(curand_uniform_double(drawn), f.mean)
                     : __heddle_curand::poisson_of_normal(curand_normal_double(drawn), f.mean);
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
    else if constexpr (task == TASK_tabled_poisson)
        return tabled_poisson(state, f.histogram);
    else if constexpr (task == TASK_poisson)
        return poisson(state, f);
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

template <Task task> WORKER void put_drawn(const Fill &f, uint64_t i, unsigned word)
{
    Drawn<unsigned> drawn = {word};
    put(f, i, draw<task>(&drawn, f));
}

/* Adds a word to the ring, and gives it tempered. */
WORKER unsigned mtgp32_step(Mtgp32 &s, unsigned n)
{
    auto word = [&](unsigned i) -> uint32_t & { return s.ring[(n + i) % MTGP32_RING]; };
    unsigned x = (word(0) & 0xfff80000) ^ word(1), y = x ^ x << s.left_shift ^ word(s.middle) >> s.right_shift;
    unsigned next = y ^ s.recursion[y % 16], t = word(s.middle - 1);
    word(MTGP32_WORDS) = next;
    t ^= t >> 16;
    return next ^ s.tempering[(t ^ t >> 8) % 16];
}

/* On a device, a block shares a sequence. On the host, the first of its threads does the work of all. */
#ifdef __CUDA_ARCH__
constexpr unsigned mtgp32_team = MTGP32_ROUND;
WORKER void meet() { __syncthreads(); }
#else
constexpr unsigned mtgp32_team = 1;
WORKER void meet() {}
#endif

template <Task task> WORKER void mtgp32(const Fill &f, unsigned thread)
{
    unsigned sequence = thread / MTGP32_ROUND, member = thread % MTGP32_ROUND;
    if (task == TASK_start || member >= mtgp32_team)
        return;
    Mtgp32 &state = static_cast<Mtgp32 *>(f.memory)[sequence];
    uint64_t start = state.position;
    for (uint64_t round = start / f.lanes; round * f.lanes < start + f.count; round++) {
        for (unsigned t = member; t < MTGP32_ROUND; t += mtgp32_team)
            if (uint64_t i = round * f.lanes + sequence * MTGP32_ROUND + t - start; i < f.count)
                put_drawn<task>(f, i, mtgp32_step(state, unsigned(round) * MTGP32_ROUND + t));
        meet();
    }
    if (member == 0)
        state.position = start + f.count;
}

/* A state gives 78 rows of eight outputs. The first row has the words that part the runs of 56 which the others take,
 * seven rows to a run. */
WORKER unsigned mt19937_word(unsigned row, unsigned column)
{
    constexpr uint64_t runs_before = 0x0a09070605030200; /* A byte for each word of the first row. */
    if (row == 0)
        return 56 * (runs_before >> 8 * column & 0xff) + column;
    unsigned run = (row - 1) / 7, parting_words = 0x87665433211 >> 4 * run & 0xf;
    return 56 * run + parting_words + 7 * column + (row - 1) % 7;
}

WORKER unsigned mt19937_temper(unsigned y)
{
    y ^= y >> 11;
    y ^= y << 7 & 0x9d2c5680;
    y ^= y << 15 & 0xefc60000;
    return y ^ y >> 18;
}

template <Task task> WORKER void mt19937(const Fill &f, unsigned thread)
{
    constexpr unsigned row_length = 8 * MT19937_LANES, rows = MT19937_WORDS / 8;
    if (task == TASK_start)
        return;
    Mt19937 &group = static_cast<Mt19937 *>(f.memory)[thread / MT19937_GROUP];
    auto word = [&](unsigned i) -> uint32_t & { return group.words[i % MT19937_WORDS][thread % MT19937_GROUP]; };
    uint64_t start = group.positions[thread % MT19937_GROUP], end = start + f.count;
    for (uint64_t row = start / row_length; row * row_length < end; row++) {
        for (unsigned column = 0; column < 8; column++)
            if (uint64_t i = row * row_length + 8 * thread + column - start; i < f.count)
                put_drawn<task>(f, i, mt19937_temper(word(mt19937_word(row % rows, column))));
        if (row % rows == rows - 1 && (row + 1) * row_length <= end)
            for (unsigned i = 0; i < MT19937_WORDS; i++)
                word(i) = MT19937_NEXT(word(i), word(i + 1), word(i + MT19937_MIDDLE));
    }
    group.positions[thread % MT19937_GROUP] = end;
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

extern "C" __global__ void curand_tabulate(Fill fill) { tabulate(fill.histogram, fill.range); }
#else
#define ENTRY(engine, task) engine<TASK_##task>,
#define ROW(engine) {TASKS(ENTRY, engine)},

void fill_on_host(Engine engine, Task task, const Fill *fill)
{
    static void (*const workers[ENGINE_COUNT][TASK_COUNT])(const Fill &, unsigned) = {ENGINES(ROW)};
    for (unsigned thread = 0; thread < fill->threads; thread++)
        workers[engine][task](*fill, thread);
}

void tabulate_on_host(Histogram *histogram, PoissonRange range) { tabulate(histogram, range); }
#endif

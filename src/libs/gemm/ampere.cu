/* Products from compute capability 8.0 on. cp.async keeps three stages of k in flight, while a Math multiplies the
 * oldest: with mma, or for floats with plain multiply-adds. The factors' lines must be aligned to 16 bytes. */
#include "libs/gemm/patch.cuh"

constexpr int STAGE_DEPTH = 64; /* Bytes of k. */
constexpr int CHUNK = 16, PANEL_BYTES = AMPERE_SIDE * STAGE_DEPTH, STAGES = AMPERE_SHARED / (2 * PANEL_BYTES);

extern __shared__ __align__(128) char stages[];

/* A stage of one factor in shared memory: lines along k or across it, as in global memory. The chunks of a line are
 * swizzled, so that a column of them is spread over the banks. */
template <int SIZE, bool SWIZZLED> struct Panel {
    static constexpr int DEPTH = STAGE_DEPTH / SIZE;
    bool along_k;
    unsigned start;

    DEVICE unsigned offset(unsigned row, unsigned k) const
    {
        return (along_k ? row * DEPTH + k : k * AMPERE_SIDE + row) * SIZE;
    }
    DEVICE unsigned swizzled(unsigned byte) const
    {
        return byte ^ (along_k ? byte / 128 % 4 : byte / (AMPERE_SIDE * SIZE) % 8) * CHUNK;
    }

    /* The sum of two offsets that have no bit in common. Kept apart, they take one register for all of a thread's. */
    DEVICE char *at(unsigned own, unsigned constant) const
    {
        return SWIZZLED ? &stages[(start + swizzled(own)) ^ swizzled(constant)] : &stages[start + own] + constant;
    }
};

/* A thread's share in fetching a factor: the same chunk of several lines. What lies beyond an edge becomes zeros. */
template <int SIZE, int THREADS, class Panel> struct Fetcher {
    Panel panel;
    const char *next;
    int64_t line_step, stage_step; /* In bytes. */
    int line_gap, lines_left, bytes_left;

    DEVICE Fetcher(Panel panel, const Term &t, const Tile &tile, int64_t row, int64_t rows) : panel(panel)
    {
        unsigned chunks = (panel.along_k ? STAGE_DEPTH : AMPERE_SIDE * SIZE) / CHUNK;
        int line = threadIdx.x / chunks, first = threadIdx.x % chunks * (CHUNK / SIZE);
        int i = panel.along_k ? line : first, k = panel.along_k ? first : line;
        int rows_left = (int)least<int64_t>(rows - row, AMPERE_SIDE) - i, depth_left = (int)tile.depth - k;
        next = (const char *)t.data +
               (tile.member * t.stride + (row + i) * t.row_step + (tile.first + k) * t.column_step) * SIZE;
        line_gap = THREADS / chunks;
        line_step = line_gap * (panel.along_k ? t.row_step : t.column_step) * SIZE;
        stage_step = STAGE_DEPTH * t.column_step;
        lines_left = panel.along_k ? rows_left : depth_left;
        bytes_left = (panel.along_k ? depth_left : rows_left) * SIZE;
    }

    DEVICE Panel in(int stage) const { return {panel.along_k, panel.start + stage * 2 * PANEL_BYTES}; }

    DEVICE void fetch(int stage)
    {
        int bytes = min(max(bytes_left, 0), CHUNK);
        UNROLLED for (int i = 0; i < PANEL_BYTES / CHUNK / THREADS; i++)
        {
            unsigned to = __cvta_generic_to_shared(in(stage).at(threadIdx.x * CHUNK, i * THREADS * CHUNK));
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(to), "l"(next + i * line_step),
                         "r"(i * line_gap < lines_left ? bytes : 0)
                         : "memory");
        }
        next += stage_step;
        bytes_left -= panel.along_k ? STAGE_DEPTH : 0;
        lines_left -= panel.along_k ? 0 : panel.DEPTH;
    }
};

template <class Math> DEVICE void multiply(const Product &p)
{
    using T = typename Math::T;
    using Panel = typename Math::Panel;
    Tile tile = tile_at(p, blockIdx.x, AMPERE_SIDE, AMPERE_SIDE);
    if (is_unwanted(p, tile, AMPERE_SIDE, AMPERE_SIDE))
        return;
    Fetcher<Math::SIZE, Math::THREADS, Panel> a({Math::lies_along_k(p.a), 0}, p.a, tile, tile.row, p.m);
    Fetcher<Math::SIZE, Math::THREADS, Panel> b({Math::lies_along_k(p.b), PANEL_BYTES}, p.b, tile, tile.column, p.n);
    auto fetch = [&](int stage) INLINE {
        a.fetch(stage);
        b.fetch(stage);
        asm volatile("cp.async.commit_group;" ::: "memory");
    };

    auto await = []() INLINE {
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
        __syncthreads();
    };
    auto load = [&](int stage, int step) INLINE { return Math::load(a.in(stage), b.in(stage), step); };

    Math math = {};
    UNROLLED for (int stage = 0; stage < STAGES - 1; stage++) fetch(stage);
    await();
    auto next = load(0, 0); /* Operands come into registers a step ahead, even from one stage to the next. */
    ROLLED for (int left = (int)tile.depth, stage = 0, spent = STAGES - 1; left > 0; left -= Panel::DEPTH)
    {
        fetch(spent);
        UNROLLED for (int step = 1; step <= Math::STEPS; step++)
        {
            auto operands = next;
            if (step == Math::STEPS) {
                await();
                spent = stage;
                stage = stage == STAGES - 1 ? 0 : stage + 1;
            }
            next = load(stage, step % Math::STEPS);
            math.add(operands);
        }
    }
    asm volatile("cp.async.wait_all;" ::: "memory");

    Factors<T, Types::FLOATS> factors(p);
    Patch<T, typename Math::Layout> patch{p, tile.row + math.row(), tile.column + math.column(), tile.slice};
    ROLLED for (int i = 0; i < 4; i++, patch.row += 16)
    {
        patch.take(math.sums);
        patch.finish(factors);
        Math::store(patch);
    }
}

/* ---- Each Math gives a warp 64 rows, as four patches of 16 ---- */

DEVICE unsigned lane() { return threadIdx.x % 32; }
DEVICE unsigned warp_row() { return threadIdx.x / 32 % 2 * 64; }

template <Format FORMAT> DEVICE void mma(unsigned *d, const unsigned *a, const unsigned *b)
{
#define X(name, a_type, b_type, size, sum, inputs, since)                      \
    if constexpr (FORMAT == FORMAT_##name)                                     \
        asm("mma.sync.aligned.m16n8k%10.row.col." sum "." inputs "." sum       \
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};" \
            : "+r"(d[0]), "+r"(d[1]), "+r"(d[2]), "+r"(d[3])                   \
            : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]), "n"(32 / size));
    TENSOR_FORMATS(X)
#undef X
}

template <Format FORMAT, int ELEMENT_SIZE> struct TensorMath {
    static constexpr int SIZE = ELEMENT_SIZE, THREADS = AMPERE_THREADS, STEPS = 2;
    using T = float;
    using Panel = ::Panel<SIZE, true>;
    using Layout = Fragments<32>;
    struct Operands {
        unsigned a[4][4], b[4][4];
    };
    unsigned sums[128];

    static DEVICE bool lies_along_k(const Term &t) { return SIZE != 2 || t.column_step == 1; }
    static DEVICE unsigned warp_column() { return threadIdx.x / 64 * 64; }
    static DEVICE unsigned row() { return warp_row() + lane() / 4; }
    static DEVICE unsigned column() { return warp_column() + lane() % 4 * 2; }
    static DEVICE void store(const Patch<T, Layout> &patch) { patch.store(patch.p.d); }

    /* 64 rows by 32 bytes. Each 16 rows come as four squares, and the lane names a line of the one at `down`, `along`.
     */
    static DEVICE void load(unsigned (&x)[4][4], Panel panel, unsigned row, int step, unsigned down, unsigned along)
    {
        unsigned line = lane() % 8;
        unsigned own = panel.offset(row + 8 * down, along * CHUNK / SIZE) +
                       (panel.along_k ? panel.offset(line, 0) : panel.offset(0, line));
#define LDMATRIX(how)                                                                                             \
    UNROLLED for (int i = 0; i < 4; i++) asm volatile(                                                            \
        "ldmatrix.sync.aligned.m8n8.x4" how ".shared.b16 {%0, %1, %2, %3}, [%4];" : "=r"(x[i][0]), "=r"(x[i][1]), \
        "=r"(x[i][2]),                                                                                            \
        "=r"(x[i][3]) :                                                                                           \
        "r"((unsigned)__cvta_generic_to_shared(panel.at(own, panel.offset(16 *i, step * 32 / SIZE)))) : "memory")
        if (panel.along_k)
            LDMATRIX("");
        else
            LDMATRIX(".trans");
        UNROLLED for (int i = 0; FORMAT == FORMAT_tf32 && i < 16; i++) asm(
            "cvt.rna.tf32.f32 %0, %1;" : "=r"(x[i / 4][i % 4]) : "f"(__uint_as_float(x[i / 4][i % 4])));
    }

    static DEVICE Operands load(Panel a, Panel b, int step)
    {
        Operands o;
        load(o.a, a, warp_row(), step, lane() / 8 % 2, lane() / 16);
        load(o.b, b, warp_column(), step, lane() / 16, lane() / 8 % 2);
        return o;
    }

    DEVICE void add(const Operands &o)
    {
        UNROLLED for (int at = 0; at < 32; at++) mma<FORMAT>(&sums[4 * at], o.a[at / 8], &o.b[at % 8 / 2][at % 2 * 2]);
    }
};

struct DoubleMath {
    static constexpr int SIZE = 8, THREADS = AMPERE_F64_THREADS, STEPS = 2;
    using T = double;
    using Panel = ::Panel<SIZE, true>;
    using Layout = Fragments<16>;
    struct Operands {
        double a[8], b[4];
    };
    double sums[64];

    static DEVICE bool lies_along_k(const Term &t) { return t.column_step == 1; }
    static DEVICE unsigned warp_column() { return threadIdx.x / 64 * 32; }
    static DEVICE unsigned row() { return warp_row() + lane() / 4; }
    static DEVICE unsigned column() { return warp_column() + lane() % 4 * 2; }
    static DEVICE void store(const Patch<T, Layout> &patch) { patch.store(patch.p.d); }

    /* The order of k is free. With every second one, lanes meet in no bank of a panel that lies across k. */
    static DEVICE Operands load(Panel a, Panel b, int step)
    {
        unsigned k = lane() % 4 * 2;
        Operands o;
        UNROLLED for (int i = 0; i < 8; i++) o.a[i] = *(const double *)a.at(a.offset(row(), k), a.offset(8 * i, step));
        UNROLLED for (int j = 0; j < 4; j++) o.b[j] =
            *(const double *)b.at(b.offset(warp_column() + lane() / 4, k), b.offset(8 * j, step));
        return o;
    }

    static DEVICE void mma(double *d, const double *a, double b)
    {
#if __CUDA_ARCH__ >= 900 /* The older shape has half the speed there. */
        asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])
            : "d"(a[0]), "d"(a[1]), "d"(b));
#else
        UNROLLED for (int i = 0; i < 2;
                      i++) asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};" :
                               "+d"(d[2 * i]), "+d"(d[2 *i + 1]) : "d"(a[i]), "d"(b));
#endif
    }

    DEVICE void add(const Operands &o)
    {
        UNROLLED for (int at = 0; at < 16; at++) mma(&sums[4 * at], &o.a[at / 4 * 2], o.b[at % 4]);
    }
};

/* A thread has 16 rows and 8 columns, in runs of four. */
struct FloatMath {
    static constexpr int SIZE = 4, THREADS = AMPERE_THREADS, STEPS = STAGE_DEPTH / SIZE;
    using T = float;
    using Panel = ::Panel<SIZE, false>;
    struct Layout {
        static constexpr int SIZE = 32;
        static DEVICE int row(int i) { return i % 4; }
        static DEVICE int column(int i) { return i / 16 * 32 + i / 4 % 4; }
    };
    typedef float Run __attribute__((ext_vector_type(4)));
    struct Operands {
        Run a[4], b[2];
    };
    float sums[128];

    static DEVICE bool lies_along_k(const Term &) { return false; }
    static DEVICE unsigned row() { return warp_row() + (lane() % 2 + lane() / 16 * 2) * 4; }
    static DEVICE unsigned column() { return threadIdx.x / 64 * 64 + lane() / 2 % 8 * 4; }

    static DEVICE Operands load(Panel a, Panel b, int k)
    {
        Operands o;
        UNROLLED for (int i = 0; i < 4; i++) o.a[i] = *(const Run *)a.at(a.offset(row(), 0), a.offset(16 * i, k));
        UNROLLED for (int j = 0; j < 2; j++) o.b[j] = *(const Run *)b.at(b.offset(column(), 0), b.offset(32 * j, k));
        return o;
    }

    /* A run at a time if it can be: single floats would each write a quarter of their sectors. */
    static DEVICE void store(const Patch<T, Layout> &patch)
    {
        const Product &p = patch.p;
        View d = View(p.d, patch.member).from(patch.row, patch.column);
        float *first = (float *)d.base + d.origin;
        if (p.d.type != CUDA_R_32F || p.epilogue.part != PART_ALL || d.row_step != 1 || d.column_step % 4 ||
            (uintptr_t)first % sizeof(Run) || patch.row + 4 > p.m)
            return patch.store(p.d);
        UNROLLED for (int i = 0; i < Layout::SIZE; i += 4) if (patch.column + Layout::column(i) < p.n) *
            (Run *)(first + Layout::column(i) * d.column_step) = {patch.x[i], patch.x[i + 1], patch.x[i + 2],
                                                                  patch.x[i + 3]};
    }

    /* To and fro along the rows, so that each multiply-add shares an operand with the last. */
    DEVICE void add(const Operands &o)
    {
        UNROLLED for (int at = 0; at < 128; at++)
        {
            int i = at / 8, j = i % 2 ? 7 - at % 8 : at % 8;
            sums[i / 4 * 32 + j * 4 + i % 4] += o.a[i / 4][i % 4] * o.b[j / 4][j % 4];
        }
    }
};

/* The file is compiled once for each architecture that adds something. */
#define KERNEL(name, ...)                                                                             \
    extern "C" __global__ void __launch_bounds__(__VA_ARGS__::THREADS) ampere_##name(const Product p) \
    {                                                                                                 \
        multiply<__VA_ARGS__>(p);                                                                     \
    }
#define TENSOR_KERNEL(name, a_type, b_type, size, ...) KERNEL(name, TensorMath<FORMAT_##name, size>)
#if __CUDA_ARCH__ == 890
FP8_FORMATS(TENSOR_KERNEL)
#elif __CUDA_ARCH__ == 900
KERNEL(f64, DoubleMath)
#else
WIDE_FORMATS(TENSOR_KERNEL)
KERNEL(f32, FloatMath)
KERNEL(f64, DoubleMath)
#endif

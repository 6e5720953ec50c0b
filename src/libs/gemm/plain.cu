/* Kernels for any device, type, step and alignment: a product, the whole epilogue by itself, and a copy. */
#include "libs/gemm/patch.cuh"

/* A patch that is part of a column. */
template <int COUNT, int GAP> struct Spaced {
    static constexpr int SIZE = COUNT;
    static DEVICE int row(int i) { return i * GAP; }
    static DEVICE int column(int) { return 0; }
};

/* A thread's share of a tile, dealt out so that neighbours get neighbours in a term's memory. */
template <class T, int ROWS, int COLUMNS> struct Share {
    static constexpr int COUNT = (ROWS * COLUMNS + PLAIN_THREADS - 1) / PLAIN_THREADS;
    int row, column, row_gap, column_gap;
    T x[COUNT];

    DEVICE explicit Share(const Term &t)
    {
        bool along = llabs(t.column_step) < llabs(t.row_step);
        row = along ? threadIdx.x / COLUMNS : threadIdx.x % ROWS;
        column = along ? threadIdx.x % COLUMNS : threadIdx.x / ROWS;
        row_gap = along ? PLAIN_THREADS / COLUMNS : 0;
        column_gap = along ? 0 : PLAIN_THREADS / ROWS;
    }

    /* Calls `use` with each element, and its row and column. */
    template <class Use> DEVICE void each(Use use)
    {
        if (ROWS * COLUMNS >= PLAIN_THREADS || threadIdx.x < ROWS * COLUMNS)
            UNROLLED for (int i = 0; i < COUNT; i++) use(x[i], row + i * row_gap, column + i * column_gap);
    }

    /* The same with its index in the view, which begins at the tile, for those within so many rows and columns. */
    template <class Use> DEVICE void each_within(const View &view, int64_t rows, int64_t columns, Use use)
    {
        int height = (int)least<int64_t>(rows, ROWS), width = (int)least<int64_t>(columns, COLUMNS);
        int64_t at = view.at(row, column), gap = view.at(row_gap, column_gap) - view.origin;
        each([&](T &value, int i, int j) INLINE {
            if ((i < height) & (j < width))
                use(value, at);
            at += gap;
        });
    }
};

/* ---- The product ---- */

/* Some rows of a factor, over a short run of k. They wait in registers while the last run is multiplied. */
template <class T, int ROWS, int THREADS> struct Panel {
    static constexpr int DEPTH = 64 / sizeof(T), RUN = ROWS / THREADS;
    struct alignas(RUN * sizeof(T) < 16 ? RUN * sizeof(T) : 16) Run {
        T x[RUN];
    };
    using Shared = Run[DEPTH][THREADS + 1]; /* Each of THREADS has a run: the rows that are THREADS apart. */

    const Term &t;
    View view;
    int64_t rows;
    Share<T, ROWS, DEPTH> share{t};

    DEVICE void fetch(int64_t depth_left)
    {
        share.each([](T &value, int, int) INLINE { value = T{}; });
        with_type<T, Types::ALL>(t.type, [&](auto way) INLINE {
            share.each_within(view, rows, depth_left,
                              [&](T &value, int64_t at) INLINE { value = way.load(view.base, at); });
        });
        view = view.from(0, DEPTH);
    }

    DEVICE void put(Shared &shared)
    {
        share.each([&](T value, unsigned i, unsigned k)
                       INLINE { shared[k][i % THREADS].x[i / THREADS] = conjugated(value, t.conjugate); });
    }
};

/* The threads stand in columns of DOWN. */
template <class T, int ROWS, int COLUMNS, int DOWN> DEVICE void multiply(const Product &p)
{
    constexpr int ACROSS = PLAIN_THREADS / DOWN, HEIGHT = ROWS / DOWN, WIDTH = COLUMNS / ACROSS;
    Tile tile = tile_at(p, blockIdx.x, ROWS, COLUMNS);
    if (is_unwanted(p, tile, ROWS, COLUMNS))
        return;
    Panel<T, ROWS, DOWN> a{p.a, View(p.a, tile.member).from(tile.row, tile.first), p.m - tile.row};
    Panel<T, COLUMNS, ACROSS> b{p.b, View(p.b, tile.member).from(tile.column, tile.first), p.n - tile.column};
    __shared__ typename decltype(a)::Shared a_shared;
    __shared__ typename decltype(b)::Shared b_shared;
    unsigned row = threadIdx.x % DOWN, column = threadIdx.x / DOWN;
    T sums[WIDTH * HEIGHT] = {};
    /* Each turn fetches one run while it multiplies the last, so the first only fetches. */
    ROLLED for (int64_t left = tile.depth; left > -a.DEPTH; left -= a.DEPTH)
    {
        a.fetch(left);
        b.fetch(left);
        if (left != tile.depth) {
            _Pragma("unroll 8") for (int k = 0; k < a.DEPTH; k++)
            {
                auto a_run = a_shared[k][row];
                auto b_run = b_shared[k][column];
                UNROLLED for (int i = 0; i < WIDTH * HEIGHT; i++) sums[i] =
                    sums[i] + a_run.x[i % HEIGHT] * b_run.x[i / HEIGHT];
            }
        }
        __syncthreads();
        a.put(a_shared);
        b.put(b_shared);
        __syncthreads();
    }

    Factors<T, Types::ALL> factors(p);
    Patch<T, Spaced<HEIGHT, DOWN>, Types::ALL> patch{p, tile.row + row, tile.column + column, tile.slice};
    ROLLED for (int j = 0; j < WIDTH; j++, patch.column += ACROSS)
    {
        patch.take(sums);
        patch.finish(factors);
        patch.store(p.d);
    }
}

/* ---- The whole epilogue. A warp has a run of a column, and `a` has the sums, with a member for each split ---- */

template <class T> using Run = Patch<T, Spaced<FINISH_ROWS / 32, 32>, Types::ALL>;

/* Magnitudes are ordered as their bits are. */
DEVICE void raise_amax(const Run<float> &run, float *amax)
{
    if (!amax)
        return;
    int largest = 0;
    run.for_wanted([&](int i) INLINE { largest = max(largest, __float_as_int(fabsf(run.x[i]))); });
    largest = join_lanes(largest, 1, WARP, [](int a, int b) INLINE { return max(a, b); });
    if (threadIdx.x % 32 == 0 && largest > __ldcg((int *)amax))
        atomicMax((int *)amax, largest);
}

/* Writes ReLU's mask, or applies it. */
DEVICE void use_mask(Run<float> &run, const Epilogue &e)
{
    View mask(e.aux, run.member);
    UNROLLED for (int i = 0; i < run.SIZE; i++)
    {
        uint64_t bit = mask.at(run.row_of(i), run.column);
        bool inside = run.row + 32 * i < run.p.m;
        if (e.activation == ACTIVATION_DRELU) {
            run.x[i] = mask.base[bit / 8] >> bit % 8 & 1 ? run.x[i] : 0;
            continue;
        }
        unsigned positive = __ballot_sync(ALL_LANES, inside && run.x[i] > 0);
        if (inside && threadIdx.x % 8 == 0)
            mask.base[bit / 8] = (char)(positive >> threadIdx.x % 32);
    }
}

DEVICE void before_activation(Run<float> &run, const Epilogue &e)
{
    if (e.activation == ACTIVATION_CLIP) {
        run.map([&](float x) INLINE { return x <= e.threshold ? 0 : least(x, e.ceiling); });
    } else if (e.activation == ACTIVATION_DGELU) {
        float scale = scale_at(e.aux_scale);
        run.combine(e.aux, [&](float gradient, float input) INLINE { return gradient * gelu_slope(scale * input); });
    } else if (e.activation == ACTIVATION_GELU && is_present(e.aux)) {
        Run<float> input = run;
        raise_amax(input, e.aux_amax);
        input.scale(scale_at(e.aux_scale));
        input.store(e.aux);
    } else if (is_present(e.aux)) {
        use_mask(run, e);
    }
}

template <class T> DEVICE void finish(const Product &p)
{
    const Epilogue &e = p.epilogue;
    Tile tile = tile_at(p, blockIdx.x, FINISH_ROWS, FINISH_COLUMNS);
    unsigned member = tile.slice;
    Run<T> run{p, tile.row + threadIdx.x % WARP, tile.column + threadIdx.x / WARP};
    if (run.column >= p.n)
        return;
    for (run.member = member * p.splits; run.member < (member + 1) * p.splits; run.member++)
        run.combine(p.a, Add());
    run.member = member;

    Factors<T, Types::ALL> factors(p);
    run.scale_product(factors.alpha);
    run.combine(e.alphas, Times());
    Run<T> c{p, run.row, run.column, member};
    c.add_c(factors.beta);
    c.combine(e.betas, Times());
    UNROLLED for (int i = 0; i < run.SIZE; i++) run.x[i] = run.x[i] + c.x[i];
    run.add_bias();
    if constexpr (__is_same(T, float))
        before_activation(run, e);
    run.activate(false);
    if constexpr (__is_same(T, float)) {
        raise_amax(run, e.d_amax);
        if (is_present(e.unscaled))
            run.store(e.unscaled);
    }
    run.scale(number<T>(scale_at(e.d_scale) * (e.gain ? e.gain : 1)));
    run.store(p.d);
}

KERNEL_IN_PRECISIONS(plain, Product, PLAIN_THREADS, multiply<T, PLAIN_SIDE, PLAIN_SIDE, 16>(job))
KERNEL_IN_PRECISIONS(narrow, Product, PLAIN_THREADS, multiply<T, PLAIN_THREADS, NARROW_COLUMNS, PLAIN_THREADS>(job))
KERNEL_IN_PRECISIONS(finish, Product, PLAIN_THREADS, finish<T>(job))

/* ---- d = a, bit for bit, where the two may lie in different directions ---- */

template <class T> DEVICE void pack(const Product &p)
{
    __shared__ T square[PACK_SIDE][PACK_SIDE + (sizeof(T) < 4 ? 4 / sizeof(T) : 1)];
    Tile tile = tile_at(p, blockIdx.x, PACK_SIDE, PACK_SIDE);
    View from = View(p.a, tile.member).from(tile.row, tile.column),
         to = View(p.d, tile.member).from(tile.row, tile.column);
    int64_t rows = p.m - tile.row, columns = p.n - tile.column;
    Share<T, PACK_SIDE, PACK_SIDE> read(p.a), written(p.d);
    read.each([](T &value, int, int) INLINE { value = 0; });
    read.each_within(from, rows, columns, [&](T &value, int64_t at) INLINE { value = ((const T *)from.base)[at]; });
    read.each([&](T value, int i, int j) INLINE { square[i][j] = value; });
    __syncthreads();
    written.each([&](T &value, int i, int j) INLINE { value = square[i][j]; });
    written.each_within(to, rows, columns, [&](T value, int64_t at) INLINE { ((T *)to.base)[at] = value; });
}

KERNEL_FOR(pack_1, uint8_t, Product, PLAIN_THREADS, pack<T>(job))
KERNEL_FOR(pack_2, uint16_t, Product, PLAIN_THREADS, pack<T>(job))
KERNEL_FOR(pack_4, uint32_t, Product, PLAIN_THREADS, pack<T>(job))
KERNEL_FOR(pack_8, unsigned long long, Product, PLAIN_THREADS, pack<T>(job))

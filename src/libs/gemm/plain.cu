/* Kernels for any device, type, step and alignment: a product, the whole epilogue by itself, and a copy. */
#include "libs/gemm/patch.cuh"

/* A patch that is part of a column. */
template <int COUNT, int GAP> struct Spaced {
    static constexpr int SIZE = COUNT;
    static DEVICE int row(int i) { return i * GAP; }
    static DEVICE int column(int) { return 0; }
};

DEVICE bool lies_along_rows(const Term &t) { return llabs(t.column_step) < llabs(t.row_step); }

/* Deals a tile out to the threads so that neighbours get neighbours in memory, and calls `use` for each of a thread's.
 */
template <int ROWS, int COLUMNS, class Use> DEVICE void deal(const Term &t, Use use)
{
    bool along = lies_along_rows(t);
    UNROLLED for (unsigned first = 0; first < ROWS * COLUMNS; first += PLAIN_THREADS)
    {
        unsigned at = first + threadIdx.x;
        if (ROWS * COLUMNS % PLAIN_THREADS == 0 || at < ROWS * COLUMNS)
            use(along ? at / COLUMNS : at % ROWS, along ? at % COLUMNS : at / ROWS);
    }
}

/* ---- The product ---- */

/* Some rows of a factor, over a short run of k, with zeros beyond its edges. */
template <class T, int ROWS> struct Panel {
    static constexpr int DEPTH = 64 / sizeof(T);
    T x[DEPTH][ROWS + 1];

    DEVICE void fill(const Term &t, const View &view, int64_t row, int64_t rows, int64_t k, int64_t end)
    {
        int last_row = (int)least<int64_t>(rows - row, ROWS) - 1, last_k = (int)least<int64_t>(end - k, DEPTH) - 1;
        with_type<T, Types::ALL>(t.type, [&](auto way) INLINE {
            deal<ROWS, DEPTH>(t, [&](int i, int j) INLINE {
                T value = way.load(view.base, view.at(row + min(i, last_row), k + min(j, last_k)));
                x[j][i] = j > last_k ? T{} : conjugated(value, t.conjugate);
            });
        });
    }
};

/* The threads stand in columns of DOWN. */
template <class T, int ROWS, int COLUMNS, int DOWN> DEVICE void multiply(const Product &p)
{
    constexpr int ACROSS = PLAIN_THREADS / DOWN, HEIGHT = ROWS / DOWN, WIDTH = COLUMNS / ACROSS;
    __shared__ Panel<T, ROWS> a;
    __shared__ Panel<T, COLUMNS> b;
    Tile tile = tile_at(p, blockIdx.x, ROWS, COLUMNS);
    if (is_unwanted(p, tile, ROWS, COLUMNS))
        return;
    View a_view(p.a, tile.member), b_view(p.b, tile.member);
    unsigned row = threadIdx.x % DOWN, column = threadIdx.x / DOWN;
    T sums[WIDTH * HEIGHT] = {};
    for (int64_t k = tile.first, end = k + tile.depth; k < end; k += a.DEPTH) {
        a.fill(p.a, a_view, tile.row, p.m, k, end);
        b.fill(p.b, b_view, tile.column, p.n, k, end);
        __syncthreads();
        _Pragma("unroll 4") for (int l = 0; l < a.DEPTH; l++)
        {
            UNROLLED for (int i = 0; i < WIDTH * HEIGHT; i++) sums[i] =
                sums[i] + a.x[l][row + i % HEIGHT * DOWN] * b.x[l][column + i / HEIGHT * ACROSS];
        }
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
    View from(p.a, tile.member), to(p.d, tile.member);
    from.origin = from.at(tile.row, tile.column);
    to.origin = to.at(tile.row, tile.column);
    int rows = (int)least<int64_t>(p.m - tile.row, PACK_SIDE),
        columns = (int)least<int64_t>(p.n - tile.column, PACK_SIDE);
    deal<PACK_SIDE, PACK_SIDE>(p.a, [&](int i, int j) INLINE {
        square[i][j] = __ldg((const T *)from.base + from.at(min(i, rows - 1), min(j, columns - 1)));
    });
    __syncthreads();
    deal<PACK_SIDE, PACK_SIDE>(p.d, [&](int i, int j) INLINE {
        if (i < rows && j < columns)
            ((T *)to.base)[to.at(i, j)] = square[i][j];
    });
}

KERNEL_FOR(pack_1, uint8_t, Product, PLAIN_THREADS, pack<T>(job))
KERNEL_FOR(pack_2, uint16_t, Product, PLAIN_THREADS, pack<T>(job))
KERNEL_FOR(pack_4, uint32_t, Product, PLAIN_THREADS, pack<T>(job))
KERNEL_FOR(pack_8, unsigned long long, Product, PLAIN_THREADS, pack<T>(job))

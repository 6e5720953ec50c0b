/* Products on Hopper. A block stays on its multiprocessor and takes tile after tile. Its producers have the copy engine
 * fill a ring of stages, each with LINE_BYTES of k, and run ahead into the next tile. Two warpgroups multiply 64 rows
 * each. Blocks in a cluster take neighbouring tiles, and fetch what they have in common only once.
 *
 * The main loops are short, so a kernel holds one for each format and layout, and all share its epilogue. */
#include "libs/gemm/hopper.cuh"

constexpr int GROUPS = 2, GROUP_ROWS = HOPPER_ROWS / GROUPS, GROUP_THREADS = 128;
constexpr unsigned CONSUMER_WARPS = GROUPS * GROUP_THREADS / WARP;

/* Shared memory: two boxes for each warpgroup's results, the stages, and for each stage two barriers. */
template <Kind KIND, int COLUMNS> struct Ring {
    static constexpr unsigned A_BYTES = KIND == KIND_sparse ? SPARSE_BLOCK_BYTES(1) : HOPPER_ROWS * LINE_BYTES;
    static constexpr unsigned B_BYTES = COLUMNS * LINE_BYTES, STAGE_BYTES = A_BYTES + B_BYTES;
    static constexpr unsigned RESULT_BYTES = 2 * GROUPS * BOX_BYTES;
    static constexpr unsigned STAGES = (HOPPER_SHARED - RESULT_BYTES) / (STAGE_BYTES + 16);
    unsigned base, stage = 0, phase = 0;

    DEVICE unsigned results(unsigned group) const { return base + group * 2 * BOX_BYTES; }
    DEVICE unsigned a() const { return base + RESULT_BYTES + stage * STAGE_BYTES; }
    DEVICE unsigned b() const { return a() + A_BYTES; }
    DEVICE Barrier full() const { return {base + RESULT_BYTES + STAGES * STAGE_BYTES + stage * 16}; }
    DEVICE Barrier empty() const { return {full().at + 8}; }

    DEVICE void advance()
    {
        phase ^= stage == STAGES - 1;
        stage = stage == STAGES - 1 ? 0 : stage + 1;
    }
};

/* A cluster is one block, or two that share a or b. */
struct Cluster {
    const HopperProduct &h;
    bool is_pair = h.a.sharers * h.b.sharers == 2;
    unsigned rank = blockIdx.x & is_pair;

    template <int COLUMNS, class Use> DEVICE void for_tiles(Use use) const
    {
        const Product &p = h.product;
        unsigned rows = h.b.sharers * HOPPER_ROWS, columns = h.a.sharers * COLUMNS;
        ROLLED for (unsigned i = blockIdx.x >> is_pair; i < p.tiling.count; i += gridDim.x >> is_pair)
        {
            Tile tile = tile_at(p, i, rows, columns);
            if (is_unwanted(p, tile, rows, columns))
                continue;
            tile.row += rank * (rows - HOPPER_ROWS);
            tile.column += rank * (columns - COLUMNS);
            use(tile);
        }
    }
};

/* ---- Fetching. One thread could not keep up with narrow tiles, so two warps serve each factor ---- */

template <Kind KIND, int COLUMNS> struct Producer {
    const HopperProduct &h;
    Ring<KIND, COLUMNS> ring;
    Cluster cluster;
    unsigned warp;
    unsigned a_bytes = KIND == KIND_sparse ? SPARSE_BLOCK_BYTES(h.element_size) : ring.A_BYTES;
    unsigned depth = LINE_BYTES >> h.element_size / 2; /* Of a stage. */

    template <class Fetch> DEVICE void for_stages(const Tile &tile, Fetch fetch)
    {
        ROLLED for (int left = (int)tile.depth; left > 0; left -= depth, ring.advance())
        {
            ring.empty().wait(ring.phase ^ 1);
            if (warp == 0)
                ring.full().arrive_expecting(a_bytes + ring.B_BYTES);
            fetch();
        }
    }

    /* Along k, a line is a row. Across k, a box has 64 rows, and a line for each k. */
    DEVICE void fetch_pieces(const CUtensorMap *map, Feed feed, bool is_a)
    {
        unsigned lines = is_a ? HOPPER_ROWS : COLUMNS, offset = is_a ? 0 : ring.A_BYTES;
        unsigned first = (cluster.rank * (feed.sharers - 1) + warp % 2 * feed.sharers) * feed.piece_lines;
        unsigned gap = 2 * feed.sharers * feed.piece_lines; /* A warp has at most two pieces, whole boxes apart. */
        if (first >= lines)
            return;
        cluster.for_tiles<COLUMNS>([&](const Tile &tile) INLINE {
            int row = (int)(is_a ? tile.row : tile.column), k = (int)tile.first, z = feed.is_batch ? tile.member : 0;
            int x = feed.along_k ? k : row + first / BOX_LINES * BOX_LINES,
                y = feed.along_k ? row + first : k + first % BOX_LINES;
            for_stages(tile, [&]() INLINE {
                unsigned to = ring.a() + offset + first * LINE_BYTES;
                fetch_box(to, map, x, y, z, ring.full(), feed.sharers > 1);
                if (COLUMNS > 128 && first + gap < lines)
                    fetch_box(to + gap * LINE_BYTES, map, x + gap, y, z, ring.full(), feed.sharers > 1);
                x += feed.along_k ? depth : 0;
                y += feed.along_k ? 0 : depth;
            });
        });
    }

    DEVICE void fetch_blocks(const Product &p)
    {
        cluster.for_tiles<COLUMNS>([&](const Tile &tile) INLINE {
            const char *block = (const char *)p.a.data + tile.member * p.a.stride +
                                least(tile.row, p.m - 1) / HOPPER_ROWS * p.a.row_step +
                                tile.first * h.element_size / LINE_BYTES * a_bytes;
            for_stages(tile, [&]() INLINE {
                fetch_bytes(ring.a(), block, a_bytes, ring.full());
                block += a_bytes;
            });
        });
    }

    DEVICE void run(const CUtensorMap *maps)
    {
        bool is_a = warp < 2;
        if (KIND != KIND_sparse || !is_a)
            fetch_pieces(&maps[!is_a], is_a ? h.a : h.b, is_a);
        else if (warp == 0)
            fetch_blocks(h.product);
    }
};

/* ---- Multiplying ---- */

template <Kind KIND, int COLUMNS> struct Consumer {
    const HopperProduct &h;
    Ring<KIND, COLUMNS> ring;
    unsigned warp, cluster_size;
    unsigned group = warp / 4;
    unsigned boxes_sent = 0;
    unsigned sums[COLUMNS / 2];

    /* Each warp tells each block of the cluster. */
    DEVICE void release(Barrier empty) const
    {
        if (threadIdx.x % 32 < cluster_size)
            empty.arrive_in(threadIdx.x % 32);
    }

    template <class Wgmma, int WIDTH> DEVICE void start_stage(unsigned *to, unsigned column, bool adds) const
    {
        uint64_t a = describe(ring.a() + group * BOX_BYTES), b = describe(ring.b() + column * LINE_BYTES);
        wgmma_begin();
        UNROLLED for (int i = 0; i < Wgmma::STEPS; i++)
            Wgmma::template start<WIDTH>(to, {a + i * Wgmma::A_STEP, b + i * Wgmma::B_STEP, adds || i});
        wgmma_commit();
    }

    /* Each stage is started before the last is awaited, so that the tensor cores never rest. */
    template <class Wgmma> DEVICE void multiply_dense(int stages)
    {
        Barrier spent = ring.empty();
        ROLLED for (int i = 0; i < stages; i++, ring.advance())
        {
            ring.full().wait(ring.phase);
            start_stage<Wgmma, COLUMNS>(sums, 0, true);
            wgmma_wait<1>();
            if (i)
                release(spent);
            spent = ring.empty();
        }
        wgmma_wait<0>();
        release(spent);
    }

    /* While one warpgroup adds up, the other has the tensor cores. */
    template <class Wgmma> DEVICE void multiply_promoted(int stages)
    {
        constexpr int WIDTH = COLUMNS < 128 ? COLUMNS : 128;
        unsigned part[WIDTH / 2];
        ROLLED for (int i = 0; i < stages; i++, ring.advance())
        {
            ring.full().wait(ring.phase);
            UNROLLED for (int column = 0; column < COLUMNS; column += WIDTH)
            {
                start_stage<Wgmma, WIDTH>(part, column, false);
                wgmma_wait<0>();
                settle(part);
                if (column + WIDTH == COLUMNS)
                    release(ring.empty());
                unsigned *total = &sums[column / 2];
                UNROLLED for (int j = 0; j < WIDTH / 2; j++) total[j] =
                    __float_as_uint(__uint_as_float(total[j]) + __uint_as_float(part[j]));
            }
        }
    }

    /* The warpgroups' values lie side by side in one box. A word of positions serves one step of bytes, or else two. */
    template <class Wgmma> DEVICE void multiply_sparse(int stages)
    {
        constexpr int WORDS = Wgmma::SIZE == 1 ? 2 : 1;
        ROLLED for (int i = 0; i < stages; i++, ring.advance())
        {
            ring.full().wait(ring.phase);
            const unsigned *words = (const unsigned *)__cvta_shared_to_generic(ring.a() + BOX_BYTES) + threadIdx.x;
            unsigned first = words[0], second = words[(WORDS - 1) * GROUPS * GROUP_THREADS];
            uint64_t a = describe(ring.a() + group * LINE_BYTES / 2), b = describe(ring.b());
            wgmma_begin();
            Wgmma::template start<COLUMNS, 0>(sums, {a, b, true, first});
            Wgmma::template start<COLUMNS, 2 - WORDS>(sums, {a + Wgmma::A_STEP, b + Wgmma::B_STEP, true, second});
            wgmma_commit();
            ring.empty().arrive(); /* For the positions: compute-sanitizer does not let one lane speak for the rest. */
            wgmma_wait<0>();
            release(ring.empty());
        }
    }

    template <Format FORMAT, int SIZE, int A_ACROSS, int B_ACROSS> DEVICE void multiply_laid(int depth)
    {
        using Form = Wgmma<FORMAT, SIZE, KIND == KIND_sparse, A_ACROSS, B_ACROSS>;
        int stages = (depth - 1) / (LINE_BYTES / SIZE) + 1;
        __builtin_assume(stages > 0);
        if constexpr (KIND == KIND_dense)
            multiply_dense<Form>(stages);
        else if constexpr (KIND == KIND_sparse)
            multiply_sparse<Form>(stages);
        else if constexpr (SIZE == 1 && FORMAT != FORMAT_s8)
            multiply_promoted<Form>(stages);
    }

    template <Format FORMAT, int SIZE> DEVICE void multiply_as(int depth)
    {
        if constexpr (SIZE == 2 && KIND == KIND_dense)
            if (!h.a.along_k)
                return h.b.along_k ? multiply_laid<FORMAT, SIZE, 1, 0>(depth)
                                   : multiply_laid<FORMAT, SIZE, 1, 1>(depth);
        if constexpr (SIZE == 2)
            if (!h.b.along_k)
                return multiply_laid<FORMAT, SIZE, 0, 1>(depth);
        multiply_laid<FORMAT, SIZE, 0, 0>(depth);
    }

    DEVICE void multiply(int depth)
    {
        UNROLLED for (unsigned &sum : sums) sum = 0;
#define X(name, a_type, b_type, size, ...) \
    case FORMAT_##name: multiply_as<FORMAT_##name, size>(depth); break;
        switch (h.format) {
            TENSOR_FORMATS(X)
        default: __builtin_unreachable();
        }
#undef X
        settle(sums);
    }

    /* ---- Storing ---- */

    using Square = Patch<float, Fragments<32>>; /* The warpgroup's make up 64 rows by 64 columns. */

    struct TwoRows {
        static constexpr int SIZE = 2;
        static DEVICE int row(int i) { return 8 * i; }
        static DEVICE int column(int) { return 0; }
    };

    /* Lays a square of two-byte results out as a box, and has the copy engine store that while work goes on. */
    DEVICE void send(const Square &square, const CUtensorMap *map, int row, int column)
    {
        unsigned pairs[16], box = ring.results(group) + boxes_sent++ % 2 * BOX_BYTES;
        if (h.product.d.type == CUDA_R_16F)
            UNROLLED for (int i = 0; i < 16; i++) asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pairs[i]) :
                                                      "f"(square.x[2 * i]), "f"(square.x[2 * i + 1]));
        else
            UNROLLED for (int i = 0; i < 16; i++) asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pairs[i]) :
                                                      "f"(square.x[2 * i]), "f"(square.x[2 * i + 1]));
        bool leads = warp % 4 == 0, by_columns = h.product.d.row_step == 1;
        if (leads)
            await_sending<1>();
        sync_warpgroup(group);
        unsigned lane = threadIdx.x % 32, down = threadIdx.x / 32 % 4 * 2 + lane / 8 % 2; /* In eights. */
        auto address = [&](unsigned lines, unsigned chunk)
                           INLINE { return box + (lines * 8 + lane % 8) * LINE_BYTES + (chunk ^ lane % 8) * 16; };
#define STMATRIX(how, to)                                                                                     \
    UNROLLED for (unsigned i = 0, across = lane / 16; i < 16; i += 4, across += 2)                            \
        PTX("stmatrix.sync.aligned.m8n8.x4" how ".shared.b16 [%0], {%1, %2, %3, %4}", "r"(to), "r"(pairs[i]), \
            "r"(pairs[i + 1]), "r"(pairs[i + 2]), "r"(pairs[i + 3]))
        if (by_columns)
            STMATRIX(".trans", address(across, down));
        else
            STMATRIX("", address(down, across));
        PTX("fence.proxy.async.shared::cta");
        sync_warpgroup(group);
        if (leads && is_elected())
            send_box(map, by_columns ? row : column, by_columns ? column : row, square.member, box);
    }

    DEVICE Square first_square(const Tile &tile) const
    {
        unsigned lane = threadIdx.x % WARP;
        return {h.product, tile.row + threadIdx.x / WARP * 16 + lane / 4, tile.column + lane % 4 * 2, tile.slice};
    }

    /* The tensor cores rest during the epilogue, so its usual case is straight code that loads nothing: what varies
     * only by row becomes one multiply-add, whose terms are fetched before the sums are made. */
    DEVICE void make_tile(const Tile &tile, const Factors<float, Types::FLOATS> &factors, const CUtensorMap *map)
    {
        const Epilogue &e = h.product.epilogue;
        int row = (int)tile.row + group * GROUP_ROWS, column = (int)tile.column;
        bool is_mapped = row + GROUP_ROWS <= h.mapped_rows && column + COLUMNS <= h.mapped_columns;
        bool is_usual = is_mapped && h.varies_only_by_row && factors.alpha != 0 && factors.beta == 0;
        Square square = first_square(tile);
        Patch<float, TwoRows> slopes{h.product, square.row, 0, tile.slice, {factors.alpha, factors.alpha}};
        Patch<float, TwoRows> offsets{h.product, square.row, 0, tile.slice, {-0.F, -0.F}};
        if (is_usual) {
            slopes.template combine<Types::OWN, true, false>(e.a_scales, Times());
            slopes.template combine<Types::OWN, true, false>(e.b_scales, Times());
            offsets.template combine<Types::FLOATS, true, false>(e.bias, [](float, float bias) INLINE { return bias; });
        }

        multiply((int)tile.depth);

        if (is_usual) {
            UNROLLED for (int j = 0; j < COLUMNS; j += 64)
            {
                UNROLLED for (int i = 0; i < square.SIZE; i++) square.x[i] =
                    fmaf(__uint_as_float(sums[j / 2 + i]), slopes.x[i / 2 % 2], offsets.x[i / 2 % 2]);
                square.activate(true);
                send(square, map, row, column + j);
            }
            return;
        }
        ROLLED for (int j = 0; j < COLUMNS; j += 64, square.column += 64)
        {
            square.take(sums);
            square.finish(factors);
            if (is_mapped)
                send(square, map, row, column + j);
            else
                square.store(h.product.d);
        }
    }
};

template <Kind KIND, int COLUMNS> DEVICE void run(const HopperProduct &h, const CUtensorMap *maps)
{
    extern __shared__ __align__(1024) char memory[];
    Ring<KIND, COLUMNS> ring{(unsigned)__cvta_generic_to_shared(memory)};
    Cluster cluster{h};
    unsigned warp = from_lane(threadIdx.x / WARP, 0); /* So that the assembler knows it to be uniform. */
    if (warp < ring.STAGES && is_elected()) {
        Ring<KIND, COLUMNS> own{ring.base, warp};
        own.full().init(1);
        own.empty().init((CONSUMER_WARPS << cluster.is_pair) + (KIND == KIND_sparse ? CONSUMER_WARPS * WARP : 0));
        PTX("fence.mbarrier_init.release.cluster");
    }
    unsigned map = warp - CONSUMER_WARPS;
    if ((map == 0 ? KIND != KIND_sparse : map == 1 || (map == 2 && h.mapped_rows)) && is_elected())
        PTX("prefetch.tensormap [%0]", "l"(&maps[map]));
    sync_cluster();
    /* All so far overlaps the end of the stream's last kernel, as the next kernel's start may overlap ours. */
    PTX("griddepcontrol.wait; griddepcontrol.launch_dependents");

    if (warp >= CONSUMER_WARPS) {
        PTX("setmaxnreg.dec.sync.aligned.u32 40");
        if (is_elected())
            Producer<KIND, COLUMNS>{h, ring, cluster, warp - CONSUMER_WARPS}.run(maps);
    } else {
        PTX("setmaxnreg.inc.sync.aligned.u32 232");
        Factors<float, Types::FLOATS> factors(h.product);
        Consumer<KIND, COLUMNS> consumer{h, ring, warp, 1U << cluster.is_pair};
        cluster.for_tiles<COLUMNS>([&](const Tile &tile) INLINE { consumer.make_tile(tile, factors, &maps[2]); });
        await_sending<0>();
    }
    if (cluster.is_pair)
        sync_cluster(); /* No block may end while the other still arrives at its barriers. */
}

/* The maps must stay in the parameter, and clang 19 would copy them if C++ took their address. */
#define X(kind, columns, cycles)                                                                                     \
    extern "C" __global__ void __launch_bounds__(HOPPER_THREADS, 1) hopper_##kind##_##columns(const HopperProduct h) \
    {                                                                                                                \
        const CUtensorMap *maps;                                                                                     \
        asm("cvta.param.u64 %0, hopper_" #kind "_" #columns "_param_0;" : "=l"(maps));                               \
        run<KIND_##kind, columns>(h, maps);                                                                          \
    }
HOPPER_KERNELS(X)

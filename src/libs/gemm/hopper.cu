/* Products on Hopper. A block stays on its multiprocessor and takes tile after tile. One thread has the copy engine
 * fill a ring of stages, each with LINE_BYTES of k, and runs ahead into the next tile. Two warpgroups multiply 64 rows
 * each. Blocks in a cluster take neighbouring tiles, and fetch what they have in common only once.
 *
 * The main loops are short, so a kernel holds one for each format and layout, and all share its epilogue. */
#include "libs/gemm/hopper.cuh"

constexpr int GROUPS = 2, GROUP_ROWS = HOPPER_ROWS / GROUPS, GROUP_THREADS = 128;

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

/* A block's place in its cluster. Those in a column share b, and those in a row share a. */
struct Place {
    unsigned rows, columns, size, row, column;

    DEVICE explicit Place(const HopperProduct &h)
        : rows(h.b.sharers), columns(h.a.sharers), size(rows * columns), row(blockIdx.x % size % rows),
          column(blockIdx.x % size / rows)
    {
    }

    DEVICE uint16_t sharers_of_b() const { return rows == 1 ? 0 : ((1 << rows) - 1) << column * rows; }
    DEVICE uint16_t sharers_of_a() const { return columns == 1 ? 0 : ((1 << size) - 1) / ((1 << rows) - 1) << row; }

    template <int COLUMNS, class Use> DEVICE void for_tiles(const Product &p, Use use) const
    {
        ROLLED for (unsigned i = blockIdx.x / size; i < p.down * p.across * p.batch * p.splits; i += gridDim.x / size)
        {
            Tile tile = tile_at(p, i, rows * HOPPER_ROWS, columns * COLUMNS);
            if (is_unwanted(p, tile, rows * HOPPER_ROWS, columns * COLUMNS))
                continue;
            tile.row += row * HOPPER_ROWS;
            tile.column += column * COLUMNS;
            use(tile);
        }
    }
};

/* ---- Fetching ---- */

/* This block's share of a stage of one factor. Along k a line is a row; across k a box has 64 rows, a line for each k. */
template <int LINES>
DEVICE void fetch_share(unsigned to, const void *map, const Feed &feed, unsigned turn, uint16_t sharers, int row, int k,
                        int member, Barrier landed)
{
    ROLLED for (unsigned line = turn * feed.piece_lines; line < LINES; line += feed.sharers * feed.piece_lines)
    {
        int x = feed.along_k ? k : row + line / BOX_LINES * BOX_LINES, y = feed.along_k ? row + line : k + line % BOX_LINES;
        fetch_box(to + line * LINE_BYTES, map, x, y, member, landed, sharers);
    }
}

template <Kind KIND, int COLUMNS>
DEVICE void produce(const HopperProduct &h, const CUtensorMap *maps, Ring<KIND, COLUMNS> ring, Place place)
{
    const Product &p = h.product;
    unsigned depth = LINE_BYTES / h.element_size;
    unsigned a_bytes = KIND == KIND_sparse ? SPARSE_BLOCK_BYTES(h.element_size) : ring.A_BYTES;
    uint16_t sharers_of_a = place.sharers_of_a(), sharers_of_b = place.sharers_of_b();
    place.for_tiles<COLUMNS>(p, [&](const Tile &tile) INLINE {
        const char *block = (const char *)p.a.data + tile.member * p.a.stride +
                            least(tile.row, p.m - 1) / HOPPER_ROWS * p.a.row_step + (unsigned)tile.first / depth * (size_t)a_bytes;
        ROLLED for (int k = (int)tile.first; k < (int)(tile.first + tile.depth); k += depth, block += a_bytes)
        {
            ring.empty().wait(ring.phase ^ 1);
            ring.full().arrive_expecting(a_bytes + ring.B_BYTES);
            if constexpr (KIND == KIND_sparse)
                fetch_bytes(ring.a(), block, a_bytes, ring.full());
            else
                fetch_share<HOPPER_ROWS>(ring.a(), &maps[0], h.a, place.column, sharers_of_a, (int)tile.row, k,
                                         p.a.stride ? tile.member : 0, ring.full());
            fetch_share<COLUMNS>(ring.b(), &maps[1], h.b, place.row, sharers_of_b, (int)tile.column, k,
                                 p.b.stride ? tile.member : 0, ring.full());
            ring.advance();
        }
    });
}

/* ---- Multiplying ---- */

template <Kind KIND, int COLUMNS> struct Consumer {
    const HopperProduct &h;
    Ring<KIND, COLUMNS> ring;
    unsigned group, cluster_size;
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
                UNROLLED for (int j = 0; j < WIDTH / 2; j++)
                    total[j] = __float_as_uint(__uint_as_float(total[j]) + __uint_as_float(part[j]));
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
                return h.b.along_k ? multiply_laid<FORMAT, SIZE, 1, 0>(depth) : multiply_laid<FORMAT, SIZE, 1, 1>(depth);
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

    /* Lays a square of two-byte results out as a box, and has the copy engine store that while work goes on. */
    DEVICE void send(const Square &square, const CUtensorMap *map, int row, int column)
    {
        unsigned pairs[16], box = ring.results(group) + boxes_sent++ % 2 * BOX_BYTES;
        if (h.product.d.type == CUDA_R_16F)
            UNROLLED for (int i = 0; i < 16; i++)
                asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(pairs[i]) : "f"(square.x[2 * i]), "f"(square.x[2 * i + 1]));
        else
            UNROLLED for (int i = 0; i < 16; i++)
                asm("cvt.rn.bf16x2.f32 %0, %2, %1;" : "=r"(pairs[i]) : "f"(square.x[2 * i]), "f"(square.x[2 * i + 1]));
        bool leads = threadIdx.x % GROUP_THREADS == 0, by_columns = h.product.d.row_step == 1;
        if (leads)
            await_sending<1>();
        sync_warpgroup(group);
        unsigned lane = threadIdx.x % 32, down = threadIdx.x / 32 % 4 * 2 + lane / 8 % 2; /* In eights. */
        auto address = [&](unsigned lines, unsigned chunk) INLINE {
            return box + (lines * 8 + lane % 8) * LINE_BYTES + (chunk ^ lane % 8) * 16;
        };
#define STMATRIX(how, to)                                                                                        \
    UNROLLED for (unsigned i = 0, across = lane / 16; i < 16; i += 4, across += 2)                               \
        PTX("stmatrix.sync.aligned.m8n8.x4" how ".shared.b16 [%0], {%1, %2, %3, %4}", "r"(to), "r"(pairs[i]),    \
            "r"(pairs[i + 1]), "r"(pairs[i + 2]), "r"(pairs[i + 3]))
        if (by_columns)
            STMATRIX(".trans", address(across, down));
        else
            STMATRIX("", address(down, across));
        PTX("fence.proxy.async.shared::cta");
        sync_warpgroup(group);
        if (leads)
            send_box(map, by_columns ? row : column, by_columns ? column : row, square.member, box);
    }

    DEVICE void store(const Tile &tile, const Factors<float, Types::FLOATS> &factors, const CUtensorMap *map)
    {
        const Product &p = h.product;
        unsigned lane = threadIdx.x % 32;
        Square square{p, tile.row + threadIdx.x / 32 * 16 + lane / 4, tile.column + lane % 4 * 2, tile.slice};
        ROLLED for (int column = 0; column < COLUMNS; column += 64, square.column += 64)
        {
            square.take(sums);
            square.finish(factors);
            if (h.maps_d)
                send(square, map, (int)tile.row + group * GROUP_ROWS, (int)tile.column + column);
            else
                square.store(p.d);
        }
    }
};

template <Kind KIND, int COLUMNS> DEVICE void run(const HopperProduct &h, const CUtensorMap *maps)
{
    extern __shared__ __align__(1024) char memory[];
    Ring<KIND, COLUMNS> ring{(unsigned)__cvta_generic_to_shared(memory)};
    Place place(h);
    if (threadIdx.x < ring.STAGES) {
        Ring<KIND, COLUMNS> own{ring.base, threadIdx.x};
        own.full().init(1);
        own.empty().init(place.size * GROUPS * GROUP_THREADS / 32);
        PTX("fence.mbarrier_init.release.cluster");
    } else if (threadIdx.x - 32 < 2U + h.maps_d && (KIND != KIND_sparse || threadIdx.x > 32)) {
        PTX("prefetch.tensormap [%0]", "l"(&maps[threadIdx.x - 32]));
    }
    sync_cluster();
    /* All so far overlaps the end of the stream's last kernel, as the next kernel's start may overlap ours. */
    PTX("griddepcontrol.wait; griddepcontrol.launch_dependents");

    unsigned group = __shfl_sync(ALL_LANES, threadIdx.x / GROUP_THREADS, 0); /* So the assembler knows it to be uniform. */
    if (group == GROUPS) {
        PTX("setmaxnreg.dec.sync.aligned.u32 40");
        if (threadIdx.x == GROUPS * GROUP_THREADS)
            produce(h, maps, ring, place);
    } else {
        PTX("setmaxnreg.inc.sync.aligned.u32 232");
        Factors<float, Types::FLOATS> factors(h.product);
        Consumer<KIND, COLUMNS> consumer{h, ring, group, place.size};
        place.for_tiles<COLUMNS>(h.product, [&](const Tile &tile) INLINE {
            consumer.multiply((int)tile.depth);
            consumer.store(tile, factors, &maps[2]);
        });
        await_sending<0>();
    }
    sync_cluster(); /* No block may end while others still arrive at its barriers. */
}

/* The maps must stay in the parameter, and clang 19 would copy them if C++ took their address. */
#define X(kind, columns, cycles)                                                                                \
    extern "C" __global__ void __launch_bounds__(HOPPER_THREADS, 1) hopper_##kind##_##columns(const HopperProduct h) \
    {                                                                                                           \
        const CUtensorMap *maps;                                                                                \
        asm("cvta.param.u64 %0, hopper_" #kind "_" #columns "_param_0;" : "=l"(maps));                          \
        run<KIND_##kind, columns>(h, maps);                                                                     \
    }
HOPPER_KERNELS(X)

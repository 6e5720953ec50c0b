/* Hopper's asynchronous instructions: barriers that count bytes, the copy engine, and wgmma. Addresses are 32-bit
 * offsets in shared memory. */
#pragma once
#include "libs/gemm/patch.cuh"

#define PTX(text, ...) asm volatile(text ";" ::__VA_ARGS__ : "memory")

DEVICE void sync_cluster() { PTX("barrier.cluster.arrive.relaxed; barrier.cluster.wait"); }
DEVICE void sync_warpgroup(unsigned group) { PTX("bar.sync %0, 128", "r"(1 + group)); }

/* True in one lane, always the same. The assembler makes better code of this than of a test of the lane's number. */
DEVICE bool is_elected()
{
    unsigned elected;
    asm volatile("{ .reg .pred one; elect.sync _|one, 0xffffffff; selp.b32 %0, 1, 0, one; }" : "=r"(elected));
    return elected;
}

struct Barrier {
    unsigned at;

    DEVICE void init(unsigned arrivals) const { PTX("mbarrier.init.shared.b64 [%0], %1", "r"(at), "r"(arrivals)); }

    DEVICE void arrive() const { PTX("mbarrier.arrive.shared.b64 _, [%0]", "r"(at)); }

    DEVICE void arrive_expecting(unsigned bytes) const
    {
        PTX("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1", "r"(at), "r"(bytes));
    }

    /* At the same barrier of another block in the cluster. */
    DEVICE void arrive_in(unsigned rank) const
    {
        PTX("{ .reg .b32 there; mapa.shared::cluster.u32 there, %0, %1;"
            "mbarrier.arrive.shared::cluster.b64 _, [there]; } //",
            "r"(at), "r"(rank));
    }

    DEVICE void wait(unsigned phase) const
    {
        PTX("{ .reg .pred over; again: mbarrier.try_wait.parity.shared.b64 over, [%0], %1; @!over bra again; } //",
            "r"(at), "r"(phase));
    }
};

/* ---- The copy engine ---- */

/* Brings a box to this block, or to the same place in both of a pair. */
DEVICE void fetch_box(unsigned to, const void *map, int x, int y, int z, Barrier landed, bool to_both)
{
#define FETCH "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes"
#define BOX "r"(to), "l"(map), "r"(x), "r"(y), "r"(z), "r"(landed.at)
    if (to_both)
        PTX(FETCH ".multicast::cluster [%0], [%1, {%2, %3, %4}], [%5], %6", BOX, "h"(uint16_t(3)));
    else
        PTX(FETCH " [%0], [%1, {%2, %3, %4}], [%5]", BOX);
#undef BOX
#undef FETCH
}

DEVICE void fetch_bytes(unsigned to, const void *from, unsigned size, Barrier landed)
{
    PTX("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3]", "r"(to), "l"(from),
        "r"(size), "r"(landed.at));
}

DEVICE void send_box(const void *map, int x, int y, int z, unsigned from)
{
    PTX("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%0, {%1, %2, %3}], [%4]; cp.async.bulk.commit_group",
        "l"(map), "r"(x), "r"(y), "r"(z), "r"(from));
}

template <int PENDING> DEVICE void await_sending() { PTX("cp.async.bulk.wait_group.read %0", "n"(PENDING)); }

/* ---- wgmma ---- */

/* A matrix in boxes with the swizzle of 128 bytes. The fields count 16 bytes: the start, the way from one box to the
 * next (used only across k), and that from eight lines to the next eight. */
DEVICE uint64_t describe(unsigned at)
{
    constexpr uint64_t SWIZZLE_128 = 1;
    return (at % (1 << 18) / 16 | BOX_BYTES / 16 << 16) | (8 * LINE_BYTES / 16 | SWIZZLE_128 << 30) << 32;
}

struct Operands {
    uint64_t a, b;
    unsigned adds;      /* Or 0, to replace the sums. */
    unsigned positions; /* Of a sparse a's values. */
};

/* Lists of 32 to 128 sums. Their numbers are pasted together in octal. */
// clang-format off
#define SUMS_8(X, S, n) X(n##0) S() X(n##1) S() X(n##2) S() X(n##3) S() X(n##4) S() X(n##5) S() X(n##6) S() X(n##7)
#define SUMS_32(X, S, a, b, c, d) SUMS_8(X, S, a) S() SUMS_8(X, S, b) S() SUMS_8(X, S, c) S() SUMS_8(X, S, d)
#define SUMS_FOR_64(X, S) SUMS_32(X, S, 00, 01, 02, 03)
#define SUMS_FOR_128(X, S) SUMS_FOR_64(X, S) S() SUMS_32(X, S, 04, 05, 06, 07)
#define SUMS_FOR_192(X, S) SUMS_FOR_128(X, S) S() SUMS_32(X, S, 010, 011, 012, 013)
#define SUMS_FOR_256(X, S) SUMS_FOR_192(X, S) S() SUMS_32(X, S, 014, 015, 016, 017)
#define SUM_TEXT(n) "%[d" #n "]"
#define SUM_OPERAND(n) [d##n] "+r"(d[n])
#define TEXT_COMMA() ", "
#define COMMA() ,

#define WGMMA(columns, sparse, types, positions_text, options)                                                    \
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %[adds], 0;"                                               \
                 "wgmma.mma_async" sparse ".sync.aligned.m64n" #columns "k%[k]." types                            \
                 " {" SUMS_FOR_##columns(SUM_TEXT, TEXT_COMMA) "}, %[a], %[b], " positions_text "adds" options "; }" \
                 : SUMS_FOR_##columns(SUM_OPERAND, COMMA)                                                         \
                 : [a] "l"(o.a), [b] "l"(o.b), [adds] "r"(o.adds), [positions] "r"(o.positions),                  \
                   [k] "n"((SPARSE ? 64 : 32) / SIZE), [selector] "n"(SELECTOR),                                  \
                   [a_across] "n"(A_ACROSS), [b_across] "n"(B_ACROSS))
#define WGMMA_OF_WIDTH(...)                                    \
    if constexpr (COLUMNS == 64) WGMMA(64, __VA_ARGS__);       \
    else if constexpr (COLUMNS == 128) WGMMA(128, __VA_ARGS__); \
    else if constexpr (COLUMNS == 192) WGMMA(192, __VA_ARGS__); \
    else WGMMA(256, __VA_ARGS__)
#define WGMMA_OF_TYPES(types, options)                                                           \
    if constexpr (SPARSE) { WGMMA_OF_WIDTH(".sp", types, "%[positions], %[selector], ", options); } \
    else { WGMMA_OF_WIDTH("", types, "", options); }
// clang-format on

/* One form of the instruction: 64 rows by COLUMNS, over 32 bytes of a's lines. */
template <Format FORMAT, int ELEMENT_SIZE, bool SPARSE, int A_ACROSS, int B_ACROSS> struct Wgmma {
    static constexpr int SIZE = ELEMENT_SIZE, STEPS = SPARSE ? 2 : 4; /* In a stage. */
    static constexpr int A_STEP = (A_ACROSS ? BOX_BYTES / 4 : 32) / 16;
    static constexpr int B_STEP = (B_ACROSS ? BOX_BYTES : LINE_BYTES) / STEPS / 16;

    template <int COLUMNS, int SELECTOR = 0> static DEVICE void start(unsigned *d, Operands o)
    {
#define X(name, a_type, b_type, size, sum, inputs, since)                  \
    if constexpr (FORMAT == FORMAT_##name && size == 2) {                  \
        WGMMA_OF_TYPES(sum "." inputs, ", 1, 1, %[a_across], %[b_across]") \
    } else if constexpr (FORMAT == FORMAT_##name && FORMAT != FORMAT_s8) { \
        WGMMA_OF_TYPES(sum "." inputs, ", 1, 1")                           \
    } else if constexpr (FORMAT == FORMAT_##name) {                        \
        WGMMA_OF_TYPES(sum "." inputs, "")                                 \
    }
        TENSOR_FORMATS(X)
#undef X
    }
};

DEVICE void wgmma_begin() { PTX("wgmma.fence.sync.aligned"); }

DEVICE void wgmma_commit() { PTX("wgmma.commit_group.sync.aligned"); }
template <int PENDING> DEVICE void wgmma_wait() { PTX("wgmma.wait_group.sync.aligned %0", "n"(PENDING)); }

/* Keeps the compiler from reading sums before the wait that precedes this. */
template <int COUNT> DEVICE void settle(unsigned (&sums)[COUNT])
{
    UNROLLED for (unsigned &sum : sums) asm volatile("" : "+r"(sum));
}

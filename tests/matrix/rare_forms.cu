// The forms of mma and wmma that the conformance cases leave out, on values whose results are exact or specified.
// flags: -arch=sm_90
#include "../conformance/case.h"
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <mma.h>
using namespace nvcuda::wmma;

__device__ int value(u32 salt) { return small(global_id(), salt, 4); }
__device__ u32 any_bits(u32 salt) { return rnd(global_id(), salt); }
__device__ u32 f32(u32 salt) { return as<u32>((float)value(salt)); }
__device__ u32 f16x2(u32 salt) { return as<u32>(__floats2half2_rn(value(salt), value(salt + 100))); }
__device__ u32 noisy_tf32(u32 salt) { return f32(salt) | (value(salt) ? any_bits(salt + 1) >> 19 : 0); }
__device__ u32 near_limit(u32 salt) { return 0x80000000u + small(global_id(), salt, 300); }

__device__ u32 e4m3x4(u32 salt)
{
    return __nv_fp8x4_e4m3(make_float4(value(salt), value(salt + 100), value(salt + 200), value(salt + 300))).__x;
}

__device__ u32 metadata()
{
    u32 nibbles = 0;
    for (int i = 0; i < 8; i++)
        nibbles = nibbles << 4 | (0xd9c8e4 >> 4 * (any_bits(50 + i) % 6) & 15);
    return nibbles;
}

#define D2 "{%0, %1}"
#define D4 "{%0, %1, %2, %3}"
#define D8 "{%0, %1, %2, %3, %4, %5, %6, %7}"
#define A1 ", {%8}"
#define A2 ", {%8, %9}"
#define A4 ", {%8, %9, %10, %11}"
#define B1 ", {%12}, "
#define B2 ", {%12, %13}, "
#define B4 ", {%12, %13, %14, %15}, "
#define EIGHT(f, from) \
    f(from), f(from + 1), f(from + 2), f(from + 3), f(from + 4), f(from + 5), f(from + 6), f(from + 7)
#define OUT(i) "+r"(d[i])
#define IN(i) "r"(in[i])
#define MMA(kind, op, operands, results, sum, source)                                                                  \
    {                                                                                                                  \
        u32 d[8] = {EIGHT(sum, 10)}, in[8] = {EIGHT(source, 20)};                                                      \
        asm volatile("mma" kind ".sync.aligned." op " " operands ";" : EIGHT(OUT, 0) : EIGHT(IN, 0), "r"(metadata())); \
        u64 hash = 0;                                                                                                  \
        for (int i = 0; i < results; i++)                                                                              \
            hash = mix(hash ^ (d[i] == 0x80000000u ? 0 : d[i]));                                                       \
        r(op kind, hash);                                                                                              \
    }

__global__ void products(Rec r){
    MMA("", "m8n8k4.row.col.f16.f16.f16.f16", D4 A2 B2 D4, 4, f16x2,
        f16x2) MMA("", "m8n8k4.col.row.f16.f16.f16.f16", D4 A2 B2 D4, 4, f16x2,
                   f16x2) MMA("", "m8n8k4.row.row.f32.f16.f16.f16", D8 A2 B2 D4, 8, f16x2,
                              f16x2) MMA("", "m8n8k4.col.col.f32.f16.f16.f32", D8 A2 B2 D8, 8, f32, f16x2)
        MMA("", "m16n8k8.row.col.f32.tf32.tf32.f32", D4 A4 B2 D4, 4, f32,
            noisy_tf32) MMA("", "m16n8k16.row.col.f32.e4m3.e4m3.f32", D4 A2 B1 D4, 4, f32, e4m3x4)
            MMA("", "m16n8k32.row.col.f16.e4m3.e4m3.f16", D2 A4 B2 D2, 2, f16x2,
                e4m3x4) MMA("", "m8n8k32.row.col.s32.s4.s4.s32", D2 A1 B1 D2, 2, near_limit, any_bits)
                MMA("", "m16n8k32.row.col.s32.u4.s4.s32", D4 A2 B1 D4, 4, any_bits, any_bits)
                    MMA("", "m8n8k16.row.col.satfinite.s32.s8.s8.s32", D2 A1 B1 D2, 2, near_limit, any_bits)
                        MMA("", "m8n8k128.row.col.s32.b1.b1.s32.xor.popc", D2 A1 B1 D2, 2, any_bits, any_bits)
                            MMA("", "m16n8k128.row.col.s32.b1.b1.s32.and.popc", D4 A2 B1 D4, 4, any_bits, any_bits)
                                MMA(".sp", "m16n8k32.row.col.f16.f16.f16.f16", D2 A4 B4 D2 ", %16, 1", 2, f16x2, f16x2)
                                    MMA(".sp", "m16n8k32.row.col.s32.u8.u8.s32", D4 A2 B2 D4 ", %16, 0", 4, any_bits,
                                        any_bits) MMA(".sp", "m16n8k64.row.col.s32.s4.u4.s32", D4 A2 B2 D4 ", %16, 1",
                                                      4, any_bits, any_bits)
                                        MMA(".sp", "m16n8k128.row.col.s32.u4.s4.s32", D4 A4 B4 D4 ", %16, 0", 4,
                                            any_bits, any_bits)}

__device__ double inexact(u32 salt)
{
    return (int)any_bits(salt) / 3.0;
}

#define DOUBLES(op, operands, results, source)                                                         \
    {                                                                                                  \
        double d[4] = {source(1), source(2), source(3), source(4)};                                    \
        asm volatile("mma.sync.aligned." op ".f64.f64.f64.f64 " operands ";"                           \
                     : "+d"(d[0]), "+d"(d[1]), "+d"(d[2]), "+d"(d[3])                                  \
                     : "d"(source(5)), "d"(source(6)), "d"(source(7)), "d"(source(8)), "d"(source(9)), \
                       "d"(source(10)));                                                               \
        for (int i = 0; i < results; i++)                                                              \
            r(op, d[i], i);                                                                            \
    }

__global__ void doubles(Rec r){
    DOUBLES("m8n8k4.row.col", D2 ", {%4}, {%8}, " D2, 2, inexact)
        DOUBLES("m8n8k4.row.col.rz", D2 ", {%4}, {%8}, " D2, 2, inexact)
            DOUBLES("m8n8k4.row.col.rm", D2 ", {%4}, {%8}, " D2, 2, inexact)
                DOUBLES("m8n8k4.row.col.rp", D2 ", {%4}, {%8}, " D2, 2, inexact)
                    DOUBLES("m16n8k8.row.col", D4 ", {%4, %5, %6, %7}, {%8, %9}, " D4, 4, inexact)}

#define STMATRIX(op, registers)                                                                                        \
    {                                                                                                                  \
        asm volatile("stmatrix.sync.aligned.m8n8." op ".shared.b16 [%0], " registers ";" ::"r"(row), "r"(any_bits(1)), \
                     "r"(any_bits(2)), "r"(any_bits(3)), "r"(any_bits(4))                                              \
                     : "memory");                                                                                      \
        __syncthreads();                                                                                               \
        uint4 mine = rows[threadIdx.x];                                                                                \
        r("stmatrix." op, mix(mix((u64)mine.x << 32 | mine.y) ^ ((u64)mine.z << 32 | mine.w)));                        \
        __syncthreads();                                                                                               \
    }

__global__ void store(Rec r)
{
    __shared__ uint4 rows[64];
    rows[threadIdx.x] = uint4{};
    __syncthreads();
    u32 row = __cvta_generic_to_shared(&rows[(threadIdx.x * 11 + 5) % 64]);
    STMATRIX("x1", "{%1}")
    STMATRIX("x2.trans", "{%1, %2}")
    STMATRIX("x4", "{%1, %2, %3, %4}")
    STMATRIX("x4.trans", "{%1, %2, %3, %4}")
}

template <class T, int K> __global__ void narrow(const u32 *a, const u32 *b, int *d)
{
    fragment<matrix_a, 8, 8, K, T, row_major> fa;
    fragment<matrix_b, 8, 8, K, T, col_major> fb;
    fragment<accumulator, 8, 8, K, int> sum;
    fill_fragment(sum, 5);
    load_matrix_sync(fa, a, 2 * K);
    load_matrix_sync(fb, b, 4 * K);
    if constexpr (K == 128) {
        bmma_sync(sum, fa, fb, sum);
        bmma_sync(sum, fa, fb, sum, experimental::bmmaBitOpAND, experimental::bmmaAccumulateOpPOPC);
    } else {
        mma_sync(sum, fa, fb, sum);
        fill_fragment(fa, 3);
        mma_sync(sum, fa, fb, sum);
    }
    store_matrix_sync(d, sum, 8, mem_row_major);
}

template <class T, int K> void run_narrow(const char *label)
{
    Buf<u32> a(128, [](u32 i) { return rnd(i, 1); }), b(128, [](u32 i) { return rnd(i, 2); });
    Buf<int> d(64);
    narrow<T, K><<<1, 32>>>(a.d, b.d, d.d);
    d.show(label);
}

int main()
{
    run(products, 2, 64);
    run(doubles, 1, 64);
    run(store, 1, 64);
    run_narrow<experimental::precision::s4, 32>("wmma s4");
    run_narrow<experimental::precision::u4, 32>("wmma u4");
    run_narrow<experimental::precision::b1, 128>("wmma b1");
}

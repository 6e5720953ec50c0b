// Which element of a matrix each lane's fragment holds. CUDA leaves this open, but programs rely on it, so Heddle
// follows the GPUs from sm_80 on. Each line gives row,column for every element of lane 6, and a hash over all lanes.
#include "../conformance/case.h"
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>
using namespace nvcuda::wmma;

enum { STRIDE = 32, MOST = 16 };

template <class Fragment, class T> __device__ void load(Fragment &f, const T *matrix, layout_t, std::false_type)
{
    load_matrix_sync(f, matrix, STRIDE);
}

template <class Fragment, class T> __device__ void load(Fragment &f, const T *matrix, layout_t layout, std::true_type)
{
    load_matrix_sync(f, matrix, STRIDE, layout);
}

template <class Fragment, class T, bool IsSum> __global__ void reveal(const T *matrix, layout_t layout, int *elements)
{
    Fragment f;
    load(f, matrix, layout, std::integral_constant<bool, IsSum>());
    for (int i = 0; i < MOST; i++)
        elements[threadIdx.x * MOST + i] = i < f.num_elements ? (int)(float)f.x[i] : -1;
}

template <class Fragment, class T, bool IsSum> void report(const char *label, const char *use, layout_t layout)
{
    Buf<T> major(STRIDE * STRIDE, [](u32 i) { return (T)(float)(i / STRIDE); });
    Buf<T> minor(STRIDE * STRIDE, [](u32 i) { return (T)(float)(i % STRIDE); });
    Buf<int> rows(32 * MOST), columns(32 * MOST);
    reveal<Fragment, T, IsSum><<<1, 32>>>(layout == mem_row_major ? major.d : minor.d, layout, rows.d);
    reveal<Fragment, T, IsSum><<<1, 32>>>(layout == mem_row_major ? minor.d : major.d, layout, columns.d);
    rows.down();
    columns.down();
    u64 hash = 0;
    for (int i = 0; i < 32 * MOST; i++)
        hash = mix(hash ^ (rows.h[i] * STRIDE + columns.h[i]));
    printf("%s %s %08x:", label, use, (u32)hash);
    for (int i = 6 * MOST; i < 7 * MOST && rows.h[i] >= 0; i++)
        printf(" %d,%d", rows.h[i], columns.h[i]);
    printf("\n");
}

template <int M, int N, int K, class T, class Sum, class Element = T> void report_all(const char *label)
{
    report<fragment<matrix_a, M, N, K, Element, row_major>, T, false>(label, "a row", mem_row_major);
    report<fragment<matrix_a, M, N, K, Element, col_major>, T, false>(label, "a col", mem_col_major);
    report<fragment<matrix_b, M, N, K, Element, row_major>, T, false>(label, "b row", mem_row_major);
    report<fragment<matrix_b, M, N, K, Element, col_major>, T, false>(label, "b col", mem_col_major);
    report<fragment<accumulator, M, N, K, Sum>, Sum, true>(label, "c row", mem_row_major);
    report<fragment<accumulator, M, N, K, Sum>, Sum, true>(label, "c col", mem_col_major);
}

template <class T, class Sum> void report_shapes(const char *type)
{
    printf("%s\n", type);
    report_all<16, 16, 16, T, Sum>("m16n16");
    report_all<32, 8, 16, T, Sum>("m32n8");
    report_all<8, 32, 16, T, Sum>("m8n32");
}

int main()
{
    report_shapes<half, half>("f16");
    report_shapes<__nv_bfloat16, float>("bf16");
    report_shapes<signed char, int>("s8");
    report_all<16, 16, 8, float, float, precision::tf32>("tf32");
    report_all<8, 8, 4, double, double>("f64");
}

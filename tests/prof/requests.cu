// One warp makes each request of a table, as a load and as a store in global and in shared memory.
// A line of standard input holds the size of the access, and each lane's offset in elements, or "-" if it is idle.
#include <cstdio>
#include <cstdlib>

const int BYTES = 32768;

struct Request {
    int offsets[32];
};

#define MOVES(size, type, constraint, Word)                                                          \
    template <> __device__ void move<size>(unsigned shared, char *global)                            \
    {                                                                                                \
        Word a, b;                                                                                   \
        asm volatile("ld.shared." type " %0, [%1];" : "=" constraint(a) : "r"(shared));              \
        asm volatile("st.shared." type " [%1], %0;" ::constraint(Word(a + 1)), "r"(shared));         \
        asm volatile("ld.global." type " %0, [%1];" : "=" constraint(b) : "l"(global));              \
        asm volatile("st.global." type " [%1], %0;" ::constraint(Word(a + b)), "l"(global + BYTES)); \
    }

template <int SIZE> __device__ void move(unsigned shared, char *global);
MOVES(1, "u8", "r", unsigned)
MOVES(2, "u16", "r", unsigned)
MOVES(4, "u32", "r", unsigned)
MOVES(8, "u64", "l", size_t)

template <> __device__ void move<16>(unsigned shared, char *global)
{
    unsigned long long a, b, c, d;
    asm volatile("ld.shared.v2.u64 {%0, %1}, [%2];" : "=l"(a), "=l"(b) : "r"(shared));
    asm volatile("st.shared.v2.u64 [%2], {%0, %1};" ::"l"(a + 1), "l"(b + 1), "r"(shared));
    asm volatile("ld.global.v2.u64 {%0, %1}, [%2];" : "=l"(c), "=l"(d) : "l"(global));
    asm volatile("st.global.v2.u64 [%2], {%0, %1};" ::"l"(a + c), "l"(b + d), "l"(global + BYTES));
}

template <int SIZE> __global__ void request(const __grid_constant__ Request request, char *global)
{
    __shared__ __align__(128) char shared[BYTES];
    int offset = request.offsets[threadIdx.x] * SIZE;
    if (offset >= 0)
        move<SIZE>((unsigned)__cvta_generic_to_shared(shared + offset), global + offset);
}

int main()
{
    char *global, word[16];
    cudaMalloc(&global, 2 * BYTES);
    for (int size; scanf("%d", &size) == 1;) {
        Request lanes;
        for (int &offset : lanes.offsets)
            offset = scanf("%15s", word) == 1 && word[0] != '-' ? atoi(word) : -1;
        auto kernel = size == 1   ? request<1>
                      : size == 2 ? request<2>
                      : size == 4 ? request<4>
                      : size == 8 ? request<8>
                                  : request<16>;
        kernel<<<1, 32>>>(lanes, global);
    }
    return cudaDeviceSynchronize() != cudaSuccess;
}

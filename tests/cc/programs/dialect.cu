// What nvcc accepts and clang does not. NVIDIA's compiler builds this file too.
// clang-format off
#include "expect.h"

#include <cstdlib>
#include <vector>

#define STEPS 4
#define READ_SPECIAL(name, into) asm volatile("mov.u32 %0, %" #name ";" : "=r"(into))

__managed__ int results[32];

// To nvcc, a call of a math function may be a constant.
__device__ constexpr float log_of_ten() { return logf(10); }

__global__ void register_names()
{
    int lane, chosen;
    READ_SPECIAL(laneid, lane);
    asm("{ .reg .pred %p; setp.gt.s32 %p, %1, %2; mov.u32 %0, %%tid.y; @%p mov.u32 %0, %1; }" : "=r"(chosen) : "r"(lane) "n"(3));
    results[lane] = chosen;
}

template <int N> __global__ void stray_pragmas()
{
    int sum = 0;
#pragma unroll
    sum += N;
#ifdef __HEDDLE__
#pragma unroll STEPS
#endif
    for (int i = 0; i < STEPS; i++)
        sum += i;
    results[0] = sum;
#pragma unroll
}

struct Point { float x = 1, y = 2; };
template <class A, class B> struct Pair {
    A a; B b;
    __device__ Pair() : a(7), b(8) {}
};
__shared__ Point origin;

template <class T> __global__ void shared_variables()
{
    __device__ __shared__ int total;
    extern __shared__ int dynamic[16];
    __shared__ __align__(64) T points[2][STEPS], last;
    static __shared__ Pair<int, char> pair;
    int i = threadIdx.x;
    points[1][i].x = i;
    dynamic[i] = 10 * i;
    if (i == 0) {
        total = 100;
        origin.y = last.y = 1000;
        pair.a = sizeof points;
    }
    __syncthreads();
    results[i] = points[1][3 - i].x + dynamic[3 - i] + total + origin.y + last.y + pair.a + (size_t)points % 64;
}

__device__ int declared_for_device();
int declared_for_device() { return 1; }
int declared_for_host();
__host__ __device__ int declared_for_host() { return 2; }
__host__ __device__ const char *declared_for_both();
__device__ const char *declared_for_both() { return "\3"; }

namespace space {
template <class T> struct Members {
    __device__ Members() = default;
    __host__ __device__ Members(T);
    __device__ T first() const;
    T second() const;
    T value = 4;
};
} // namespace space
template <class T> space::Members<T>::Members(T given) : value(given) {}
template <class T> T space::Members<T>::first() const { return value; }
template <class T> __device__ T space::Members<T>::second() const { return value + 1; }

__device__ int all_redeclared()
{
    return declared_for_device() + declared_for_host() + *declared_for_both() + space::Members<int>().first() +
           space::Members<int>(10).second();
}
__global__ void redeclared() { results[0] = all_redeclared(); }

void complain(int value);
int count_complaint() { return ++failures; }
template <class T> __host__ __device__ T checked_double(T value)
{
    if (value < 0) {
        complain(value);
        count_complaint();
    }
    return 2 * value;
}
void complain(int value) { fprintf(stderr, "negative: %d\n", value); }
__global__ void host_call_not_taken(int value) { results[0] = checked_double(value); }

template <class T> __host__ __device__ T noisy(T value, std::vector<T> *log = nullptr)
{
    if (value < 0) {
        log->push_back(rand());
        exit((*log)[log->size() - 1]);
    }
    return value + 1;
}
__global__ void library_call_not_taken(int value) { results[0] = noisy(value); }

__global__ void jumps(int choice)
{
    switch (choice) {
    case 0:
        const int twice = 2 * results[1], *unused, thrice = twice + results[1];
        results[0] = thrice;
        break;
    case 1:
        results[0] = -1;
    }
    results[0] *= 2;
}

template <class T> struct Box { T value; };
template <class T> __host__ Box(T) -> Box<T>;
template <class T> __device__ Box(T *) -> Box<const T *>;

#ifdef __CUDA_ARCH__
__device__ short atomicOr(short *address, short bits) { return *address |= bits; }
__device__ int only_on_device(int value) { return value + 1; }
#endif
template <class T> __host__ __device__ T for_both(T value) { return only_on_device(value); }
template <class T> struct Flags {
    T bits;
    __device__ Flags(T more) : bits{1} { atomicOr(&bits, more); }
};
template <class T> __device__ __noinline__ int set_flags(T more) { return for_both(Flags<T>(more).bits); }
template <class T> __global__ void device_templates(T more) { results[0] = set_flags(more) + only_on_device(more); }

main()
{
    register_names<<<1, 32>>>();
    cudaDeviceSynchronize();
    EXPECT(results[3] == 0 && results[31] == 31);

    stray_pragmas<5> << <1, (2 > 1) >> >();
    cudaDeviceSynchronize();
    EXPECT(results[0] == 11);

    shared_variables<Point> << < 1, STEPS, 64 >> > ();
    cudaDeviceSynchronize();
    EXPECT(results[0] == 3 + 30 + 2100 + 64 && results[3] == 2100 + 64);

    redeclared<<<1, 1>>>();
    cudaDeviceSynchronize();
    EXPECT(results[0] == 21 && declared_for_host() == 2 && space::Members<int>().second() == 5);

    host_call_not_taken<<<1, 1>>>(21);
    cudaDeviceSynchronize();
    EXPECT(results[0] == 42 && checked_double(4) == 8);

    library_call_not_taken<<<1, 1>>>(6);
    cudaDeviceSynchronize();
    EXPECT(results[0] == 7 && noisy(4) == 5);

    results[1] = 5;
    jumps<<<1, 1>>>(0);
    cudaDeviceSynchronize();
    EXPECT(results[0] == 30);

    device_templates<<<1, 1>>>(Box{short(4)}.value);
    cudaDeviceSynchronize();
    EXPECT(results[0] == 6 + 5);

    int count = results[1];
    int zeros[count] = {0}, some[count] = {1, count}, grid[count][2] = {{0}};
    EXPECT(zeros[4] == 0 && some[0] == 1 && some[1] == 5 && some[4] == 0 && grid[4][1] == 0);

    EXPECT(cudaGetLastError() == cudaSuccess);
    return failures;
}

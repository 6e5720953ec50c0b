// 32-bit indices that wrap around between neighbouring threads, in small objects and in one that holds both ends.
#include <cstdint>
#include <cstdio>

// The threads before `first` are inactive, and lie on the other side of the wrap-around.
template <class Index>
__global__ void mark(unsigned char *bytes, uint32_t start, unsigned first, unsigned last, int times)
{
    if (threadIdx.x >= first && threadIdx.x < last)
        for (int i = 0; i < times; i++)
            bytes[(Index)(start + threadIdx.x)] += threadIdx.x + 1;
}

// `origin` is the address of index 0, which may lie outside the allocation.
template <class Index>
static bool check(const char *name, uintptr_t origin, uint32_t start, unsigned first, unsigned last)
{
    auto place = [&](unsigned t) { return (unsigned char *)(origin + (Index)(start + t)); };
    for (unsigned t = first; t < last; t++)
        cudaMemset(place(t), 0, 1);
    mark<Index><<<1, 128>>>((unsigned char *)origin, start, first, last, 1);
    bool right = true;
    for (unsigned t = first; t < last; t++) {
        unsigned char found = 0;
        right &= cudaMemcpy(&found, place(t), 1, cudaMemcpyDeviceToHost) == cudaSuccess && found == t + 1;
    }
    if (!right)
        printf("%s: wrong\n", name);
    return right;
}

int main()
{
    const uintptr_t half = (uintptr_t)1 << 31;
    void *small, *huge;
    cudaMalloc(&small, 256);
    uintptr_t at = (uintptr_t)small;
    bool right = check<uint32_t>("unsigned, after", at, -5u, 5, 128);
    right &= check<uint32_t>("unsigned, before", at + 70 - 2 * half, -70u, 0, 70);
    right &= check<int32_t>("signed, after", at + half, INT32_MAX - 4u, 5, 128);
    right &= check<int32_t>("signed, before", at + 70 - half, INT32_MAX - 69u, 0, 70);
    if (cudaMalloc(&huge, 2 * half) != cudaSuccess) {
        printf("skipped: no room for 4 GiB\n");
        return right ? 77 : 1;
    }
    right &= check<uint32_t>("unsigned, across", (uintptr_t)huge, -37u, 0, 128);
    right &= check<int32_t>("signed, across", (uintptr_t)huge + half, INT32_MAX - 36u, 0, 128);
    right &= check<int32_t>("signed, across, masked", (uintptr_t)huge + half, INT32_MAX - 36u, 3, 100);
    return !right;
}

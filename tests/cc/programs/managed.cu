// Host code reaches a __managed__ variable however its address is written.
// flags: -g
#include "expect.h"

struct Pair {
    int first;
    double second;
};

__managed__ int numbers[4] = {1, 2, 3, 4};
static __managed__ Pair pair = {5, 6.5};
template <class T> __managed__ T generic = T(7);

int *const third = &numbers[2];
static struct {
    const char *name;
    double *place;
} table[] = {{"none", nullptr}, {"second", &pair.second}};
static const int read_before_main = *third + numbers[0];

__global__ void twice()
{
    for (int &number : numbers)
        number *= 2;
    pair.second *= 2;
    generic<long> *= 2;
}

int main(int argc, char **)
{
    twice<<<1, 1>>>();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    int *places[] = {numbers, numbers + 3, &pair.first};
    EXPECT(read_before_main == 4 && *third == 6 && *table[1].place == 13 && generic<long> == 14);
    EXPECT(*places[0] == 2 && *places[1] == 8 && *places[2] == 5);
    EXPECT(*(argc ? &numbers[1] : &pair.first) == 4 && (size_t)&numbers[1] - (size_t)numbers == sizeof(int));

    cudaPointerAttributes attributes;
    EXPECT(cudaPointerGetAttributes(&attributes, third) == cudaSuccess && attributes.type == cudaMemoryTypeManaged);
    return failures;
}

/* Kernels built with our header read only the mean. Those built with NVIDIA's read a square histogram (Marsaglia,
 * Tsang and Wang, "Fast generation of discrete random variables", 2004): for a uniform u and j = floor(u length), the
 * value is shift + (u < V[j] ? j : K[j]). */
#include "libs/curand/histogram.h"
#include "libs/common/library.h"

#include <math.h>
#include <stdlib.h>

/* Past this, the normal distribution serves. */
static const double LARGEST_TABLED = 400000;

typedef struct {
    double *v, *host_v;
    unsigned *k, *host_k;
    unsigned on_host;
} Columns;

struct curandDistributionM2Shift_st {
    Columns *columns, *host_columns;
    unsigned shift, length, on_host;
};

typedef struct {
    struct curandDiscreteDistribution_st distribution;
    struct curandDistributionM2Shift_st range;
    Columns columns;
    double v[]; /* Then K. */
} Histogram;

/* Levels the columns, whose mean height is 1: each short one is topped up from a tall one, its alias. */
static void level(double *height, unsigned *alias, unsigned length)
{
    for (unsigned j = 0; j < length; j++)
        alias[j] = j;
    unsigned tall = 0;
    for (unsigned j = 0; j < length; j++)
        /* A donor that falls short is topped up at once if the scan has passed it. */
        for (unsigned low = j; low <= j && height[low] < 1 && alias[low] == low; low = tall) {
            while (tall < length && height[tall] < 1)
                tall++;
            if (tall == length)
                return;
            alias[low] = tall;
            height[tall] -= 1 - height[low];
        }
}

static void tabulate(Histogram *h, double lambda)
{
    unsigned length = h->range.length;
    for (unsigned j = 0; j < length; j++) {
        double k = h->range.shift + j;
        h->v[j] = length * exp(k * log(lambda) - lambda - lgamma_r(k + 1, &(int){0}));
    }
    level(h->v, (unsigned *)(h->v + length), length);
    for (unsigned j = 0; j < length; j++)
        h->v[j] = (j + h->v[j]) / length;
}

curandStatus_t histogram_create(double lambda, curandDiscreteDistribution_t *distribution)
{
    double stddev = sqrt(lambda), reach = 8 * stddev + 12;
    unsigned shift = (unsigned)fmax(lambda - reach, 0);
    unsigned length = lambda <= LARGEST_TABLED ? (unsigned)(lambda + reach) - shift : 0;
    size_t size = sizeof(Histogram) + length * (sizeof(double) + sizeof(unsigned));
    CUcontext context;
    CUdeviceptr address;
    if (library_context(&context) != CUDA_SUCCESS)
        return CURAND_STATUS_INITIALIZATION_FAILED;
    Histogram *h = calloc(1, size);
    if (!h || cuMemAlloc(&address, size) != CUDA_SUCCESS) {
        free(h);
        return CURAND_STATUS_ALLOCATION_FAILED;
    }
    Histogram *there = (Histogram *)address;
    h->distribution = (struct curandDiscreteDistribution_st){
        .M2 = &there->range, .stddev = stddev, .mean = lambda, .method = length ? CURAND_M2 : CURAND_DISCRETE_GAUSS};
    h->range = (struct curandDistributionM2Shift_st){.columns = &there->columns, .shift = shift, .length = length};
    h->columns = (Columns){.v = there->v, .k = (unsigned *)(there->v + length)};
    tabulate(h, lambda);
    CUresult result = cuMemcpyHtoD(address, h, size);
    free(h);
    if (result != CUDA_SUCCESS) {
        cuMemFree(address);
        return CURAND_STATUS_INITIALIZATION_FAILED;
    }
    *distribution = &there->distribution;
    return CURAND_STATUS_SUCCESS;
}

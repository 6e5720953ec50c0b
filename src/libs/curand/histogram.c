#include "libs/curand/histogram.h"
#include "libs/common/library.h"
#include "libs/curand/fill.h"

#include <math.h>
#include <stdlib.h>

/* Past this, the normal distribution serves. */
static const double LARGEST_TABLED = 400000;
/* Of 2^-1075, below which exp gives 0. */
static const double LOG_OF_UNDERFLOW = -745.1332191019412;

/* Bisects for the last value, on the way from the mode to `outside`, whose probability does not underflow. */
static uint32_t range_end(double lambda, int64_t outside)
{
    int64_t inside = (int64_t)lambda;
    while (llabs(outside - inside) > 1) {
        int64_t middle = (inside + outside) / 2;
        *(POISSON_LOG_PROBABILITY((double)middle, lambda) > LOG_OF_UNDERFLOW ? &inside : &outside) = middle;
    }
    return (uint32_t)inside;
}

PoissonRange poisson_range(double lambda)
{
    uint32_t first = range_end(lambda, -1);
    return (PoissonRange){lambda, first, range_end(lambda, UINT32_MAX) - first + 1};
}

typedef struct {
    struct curandDiscreteDistribution_st distribution;
    struct curandDistributionM2Shift_st range;
    struct curandHistogramM2_st columns;
    Histogram histogram;
} Distribution;

curandStatus_t histogram_create(double lambda, curandDiscreteDistribution_t *distribution)
{
    PoissonRange range = lambda <= LARGEST_TABLED ? poisson_range(lambda) : (PoissonRange){0};
    size_t size = offsetof(Distribution, histogram) + histogram_size(range.length);
    CUcontext context;
    CUdeviceptr address;
    if (library_context(&context) != CUDA_SUCCESS)
        return CURAND_STATUS_INITIALIZATION_FAILED;
    Distribution *h = calloc(1, size);
    if (!h || cuMemAlloc(&address, size) != CUDA_SUCCESS) {
        free(h);
        return CURAND_STATUS_ALLOCATION_FAILED;
    }
    Distribution *there = (Distribution *)address;
    double *limits = (double *)(there + 1);
    h->distribution =
        (struct curandDiscreteDistribution_st){.M2 = &there->range,
                                               .stddev = sqrt(lambda),
                                               .mean = lambda,
                                               .method = range.length ? CURAND_M2 : CURAND_DISCRETE_GAUSS};
    h->range = (struct curandDistributionM2Shift_st){
        .histogram = &there->columns, .shift = range.first, .length = range.length};
    h->columns = (struct curandHistogramM2_st){.V = limits, .K = (unsigned *)(limits + range.length)};
    tabulate_on_host(&h->histogram, range);
    CUresult result = cuMemcpyHtoD(address, h, size);
    free(h);
    if (result != CUDA_SUCCESS) {
        cuMemFree(address);
        return CURAND_STATUS_INITIALIZATION_FAILED;
    }
    *distribution = &there->distribution;
    return CURAND_STATUS_SUCCESS;
}

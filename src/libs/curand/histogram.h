/* The Poisson distribution as a table. */
#pragma once
#include "libs/curand/states.h"

#include <curand.h>

PoissonRange poisson_range(double lambda);

static inline size_t histogram_size(size_t length)
{
    return sizeof(Histogram) + length * (sizeof(double) + sizeof(unsigned));
}

/* For curand_discrete. The result is one allocation of device memory, which cuMemFree releases. */
curandStatus_t histogram_create(double lambda, curandDiscreteDistribution_t *distribution);

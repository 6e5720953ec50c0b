/* The Poisson distribution as a table in device memory, for curand_discrete. */
#pragma once
#include <curand.h>

/* The result is one allocation, which cuMemFree releases. */
curandStatus_t histogram_create(double lambda, curandDiscreteDistribution_t *distribution);

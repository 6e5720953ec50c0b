/* cuRAND's device API: generators whose state a thread owns. Outside CUDA source, only the types are declared. */
#ifndef CURAND_KERNEL_H_
#define CURAND_KERNEL_H_

#include "curand.h"
#include "heddle/curand/states.h"

#ifdef __CUDACC__
#define __HEDDLE_CURAND static inline __host__ __device__ __attribute__((__always_inline__))

#include "heddle/curand/mrg32k3a.h"
#include "heddle/curand/philox.h"
#include "heddle/curand/sobol.h"
#include "heddle/curand/xorwow.h"

#include "heddle/curand/distributions.h"
#endif

#endif

/* A part of the device API, which comes whole. */
#include "curand_kernel.h"

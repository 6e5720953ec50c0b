/* The CUDA Math API comes with the runtime's header. */
#include "cuda_runtime.h"

/* Asynchronous copies. The C++ interface is <cuda/pipeline>. */
#include "cuda_pipeline_primitives.h"

/* Programs include this by name. What it declares, every CUDA source has already. */
#include "../cuda_runtime.h"

#include <stddef.h>

size_t cublasGetCudartVersion(void) { return 77; }

#include <stddef.h>

size_t cublasGetCudartVersion(void);

size_t ask_cublas(void) { return cublasGetCudartVersion(); }

/* What we add to OpenBLAS's build without threads, so that many workers may call it at once. The linker passes its
 * calls for buffers through here, since that build takes and returns them with no lock. */
#include "base/diag.h"

#include <pthread.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names.
void *__real_blas_memory_alloc(int position);
void __real_blas_memory_free(void *buffer);

static pthread_mutex_t lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;

void *__wrap_blas_memory_alloc(int position)
{
    pthread_mutex_lock(&lock);
    void *buffer = __real_blas_memory_alloc(position);
    pthread_mutex_unlock(&lock);
    return buffer;
}

void __wrap_blas_memory_free(void *buffer)
{
    pthread_mutex_lock(&lock);
    __real_blas_memory_free(buffer);
    pthread_mutex_unlock(&lock);
}

/* OpenBLAS's own writes to standard output. */
int __wrap_xerbla_(const char *routine, const int *argument, int length)
{
    diag_say("OpenBLAS refused argument %d of %.*s", *argument, length, routine);
    return 0;
}
// NOLINTEND(bugprone-reserved-identifier)

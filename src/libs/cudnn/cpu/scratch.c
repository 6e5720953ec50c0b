#include "libs/cudnn/cpu/scratch.h"

#include <pthread.h>
#include <stdlib.h>

enum { MOST_BYTES_KEPT = 256 << 20, MOST_BLOCKS_KEPT = 512 };

typedef struct Block {
    struct Block *next;
    size_t size;
    _Alignas(64) char bytes[];
} Block;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Block *spare; /* The most recently used comes first. */

static Block *take_spare(size_t size)
{
    pthread_mutex_lock(&lock);
    Block **link = &spare;
    while (*link && ((*link)->size < size || (*link)->size / 2 > size))
        link = &(*link)->next;
    Block *block = *link;
    if (block)
        *link = block->next;
    pthread_mutex_unlock(&lock);
    return block;
}

void *scratch_bytes(Scratch *scratch, size_t size)
{
    Block *block = take_spare(size);
    if (!block) {
        block = call_allocate(1, sizeof *block + size);
        if (!block)
            return NULL;
        block->size = size;
    }
    block->next = scratch->blocks;
    scratch->blocks = block;
    return block->bytes;
}

Tensor scratch_tensor(Scratch *scratch, Tensor like, cudaDataType type)
{
    Tensor tensor = tensor_packed(like, tensor_has_channels_last(like));
    tensor.type = type;
    tensor.data = scratch_bytes(scratch, tensor_extent(tensor));
    return tensor;
}

static void trim_spare(void)
{
    size_t bytes = 0, count = 0;
    for (Block **link = &spare, *block; (block = *link);) {
        if (bytes + block->size > MOST_BYTES_KEPT || count == MOST_BLOCKS_KEPT) {
            *link = block->next;
            free(block);
        } else {
            bytes += block->size;
            count++;
            link = &block->next;
        }
    }
}

void scratch_release(Scratch *scratch)
{
    if (!scratch->blocks)
        return;
    pthread_mutex_lock(&lock);
    for (Block *block; (block = scratch->blocks); spare = block) {
        scratch->blocks = block->next;
        block->next = spare;
    }
    trim_spare();
    pthread_mutex_unlock(&lock);
}

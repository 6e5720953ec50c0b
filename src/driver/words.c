/* Stream memory operations: writing a word, or waiting until one has a value. */
#include "driver/region.h"
#include "driver/stream.h"

#include <time.h>

enum { MAX_OPERATIONS = 256, COMPARISON = 3 };

static size_t word_size(CUstreamBatchMemOpType type)
{
    if (type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WRITE_VALUE_32)
        return 4;
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_64 || type == CU_STREAM_MEM_OP_WRITE_VALUE_64 ? 8 : 0;
}

static bool is_wait(CUstreamBatchMemOpType type)
{
    return type == CU_STREAM_MEM_OP_WAIT_VALUE_32 || type == CU_STREAM_MEM_OP_WAIT_VALUE_64;
}

/* Waits and writes have one layout. */
static CUresult check_operation(const CUstreamBatchMemOpParams *operation)
{
    size_t size = word_size(operation->operation);
    if (!size)
        return require(operation->operation == CU_STREAM_MEM_OP_BARRIER, "unknown or unavailable memory operation");
    Region *region;
    TRY(require_flags(operation->waitValue.flags,
                      is_wait(operation->operation) ? COMPARISON : CU_STREAM_WRITE_VALUE_NO_MEMORY_BARRIER));
    TRY(require(operation->waitValue.address % size == 0, "the word is misaligned"));
    return region_find_range(operation->waitValue.address, size, &region);
}

CUresult words_make(Action *action, const CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 *words)
{
    TRY(require(words->paramArray && words->count && words->count <= MAX_OPERATIONS, "no operations, or too many"));
    TRY(require_flags(words->flags, 0));
    for (unsigned i = 0; i < words->count; i++)
        TRY(check_operation(&words->paramArray[i]));
    TRY(action_reserve(action, words->count * sizeof *words->paramArray));
    memcpy(action_bytes(action), words->paramArray, action->size);
    return CUDA_SUCCESS;
}

/* A 32-bit word is compared in the top half of 64 bits, which gives its differences their sign. */
static bool is_met(const CUstreamBatchMemOpParams *wait)
{
    void *word = to_pointer(wait->waitValue.address);
    bool is_narrow = word_size(wait->operation) == 4;
    uint64_t seen =
        is_narrow ? (uint64_t)atomic_load((_Atomic uint32_t *)word) << 32 : atomic_load((_Atomic uint64_t *)word);
    uint64_t value = is_narrow ? (uint64_t)wait->waitValue.value << 32 : wait->waitValue.value64;
    switch (wait->waitValue.flags & COMPARISON) {
    case CU_STREAM_WAIT_VALUE_GEQ: return (int64_t)(seen - value) >= 0;
    case CU_STREAM_WAIT_VALUE_EQ: return seen == value;
    case CU_STREAM_WAIT_VALUE_AND: return (seen & value) != 0;
    default: return ~(seen | value) >> (is_narrow ? 32 : 0) != 0;
    }
}

void words_run(const Action *action)
{
    const CUstreamBatchMemOpParams *operations = (const void *)action_bytes(action);
    for (const CUstreamBatchMemOpParams *at = operations; at < operations + action->size / sizeof *at; at++) {
        if (at->operation == CU_STREAM_MEM_OP_WRITE_VALUE_32)
            atomic_store((_Atomic uint32_t *)to_pointer(at->writeValue.address), at->writeValue.value);
        if (at->operation == CU_STREAM_MEM_OP_WRITE_VALUE_64)
            atomic_store((_Atomic uint64_t *)to_pointer(at->writeValue.address), at->writeValue.value64);
        for (long pause = 1000; is_wait(at->operation) && !is_met(at); pause = MIN(2 * pause, 500000)) {
            if (context_status(action->context) != CUDA_SUCCESS)
                return;
            nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
        }
    }
}

CUresult cpu_cuStreamBatchMemOp_v2(CUstream stream, unsigned count, CUstreamBatchMemOpParams *operations,
                                   unsigned flags)
{
    return stream_submit(stream, &(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
                                                      .memOp = {NULL, count, operations, flags}});
}

static CUresult submit_one(CUstream stream, CUstreamBatchMemOpType type, CUdeviceptr address, uint64_t value,
                           unsigned flags)
{
    CUstreamBatchMemOpParams operation = {
        .waitValue = {.operation = type, .address = address, .value64 = value, .flags = flags}};
    return cpu_cuStreamBatchMemOp_v2(stream, 1, &operation, 0);
}

CUresult cpu_cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags)
{
    return submit_one(stream, CU_STREAM_MEM_OP_WAIT_VALUE_32, address, value, flags);
}

CUresult cpu_cuStreamWaitValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags)
{
    return submit_one(stream, CU_STREAM_MEM_OP_WAIT_VALUE_64, address, value, flags);
}

CUresult cpu_cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr address, cuuint32_t value, unsigned flags)
{
    return submit_one(stream, CU_STREAM_MEM_OP_WRITE_VALUE_32, address, value, flags);
}

CUresult cpu_cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr address, cuuint64_t value, unsigned flags)
{
    return submit_one(stream, CU_STREAM_MEM_OP_WRITE_VALUE_64, address, value, flags);
}

/* One collective, send or receive, as it waits in a stream. */
#pragma once
#include "abi/driver.h"
#include "libs/nccl/communicator.h"

/* How data flows in a call. */
typedef enum {
    FROM_ROOT = 1 << 0, /* And otherwise from every rank. */
    TO_ROOT = 1 << 1,
    SCATTERS = 1 << 2, /* The input has a piece for each rank. */
    GATHERS = 1 << 3,  /* So has the output. */
    REDUCES = 1 << 4,
    TO_PEER = 1 << 5, /* These two are no collectives. */
    FROM_PEER = 1 << 6,
} Flow;

// clang-format off
#define OPERATIONS(X)                      \
    X(AllReduce, REDUCES)                  \
    X(Reduce, REDUCES | TO_ROOT)           \
    X(ReduceScatter, REDUCES | SCATTERS)   \
    X(Broadcast, FROM_ROOT)                \
    X(AllGather, GATHERS)                  \
    X(AlltoAll, SCATTERS | GATHERS)        \
    X(Gather, TO_ROOT | GATHERS)           \
    X(Scatter, FROM_ROOT | SCATTERS)       \
    X(Send, TO_PEER)                       \
    X(Recv, FROM_PEER)

#define X(name, flow) FLOW_##name = (flow),
enum { OPERATIONS(X) };
#undef X
// clang-format on

/* What all ranks of a collective must agree on. It has no padding. */
typedef struct {
    Flow flow;
    ncclDataType_t type;
    Reduction op;
    int root; /* Or the peer. */
    size_t count;
} Signature;

typedef struct {
    Signature signature;
    const char *input;
    char *output;
    ncclComm_t comm;
    CUstream stream;
    Scale scale;
    unsigned inner_group; /* How many nested groups had ended before it. */
} Operation;

const char *flow_name(Flow flow);
const char *type_name(ncclDataType_t type);
cudaDataType type_in_cuda(ncclDataType_t type);

static inline size_t type_size(ncclDataType_t type) { return combine_size(type_in_cuda(type)); }

static inline bool is_source(const Signature *s, int rank)
{
    return s->flow & FROM_ROOT ? rank == s->root : s->flow != FROM_PEER;
}

static inline bool is_target(const Signature *s, int rank)
{
    return s->flow & TO_ROOT ? rank == s->root : s->flow != TO_PEER;
}

static inline size_t piece_size(const Signature *s) { return s->count * type_size(s->type); }

/* What the operation reads and writes on its own rank. Any may be empty. */
enum { RANGE_INPUT, RANGE_OUTPUT, RANGE_SCALAR, OPERATION_RANGES };
void operation_ranges(const Operation *operation, HeddleRange ranges[OPERATION_RANGES]);

/* Runs those of the operations that are the communicator's: its sends and receives at once, and beside them its
 * collectives in order. But a nested group that reads what an earlier one writes waits for all earlier ones. */
void operations_run(ncclComm_t comm, const Operation *operations, size_t count);

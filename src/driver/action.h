/* One checked operation, ready to be queued at once or kept in a graph.
 *
 * Every call that puts work in a stream first describes it as CUDA describes a graph node. That description is the one
 * way in: it is checked and resolved here, whether it then runs or is captured. */
#pragma once
#include "cpu/code.h"
#include "cpu/transfer.h"
#include "driver/object.h"

typedef struct Region Region;

/* In the order of CUgraphNodeType, whose numbers they have. */
typedef enum {
    ACTION_KERNEL = CU_GRAPH_NODE_TYPE_KERNEL,
    ACTION_COPY = CU_GRAPH_NODE_TYPE_MEMCPY,
    ACTION_FILL = CU_GRAPH_NODE_TYPE_MEMSET,
    ACTION_HOST = CU_GRAPH_NODE_TYPE_HOST,
    ACTION_GRAPH = CU_GRAPH_NODE_TYPE_GRAPH,
    ACTION_EMPTY = CU_GRAPH_NODE_TYPE_EMPTY,
    ACTION_WAIT = CU_GRAPH_NODE_TYPE_WAIT_EVENT,
    ACTION_RECORD = CU_GRAPH_NODE_TYPE_EVENT_RECORD,
    ACTION_ALLOC = CU_GRAPH_NODE_TYPE_MEM_ALLOC,
    ACTION_FREE = CU_GRAPH_NODE_TYPE_MEM_FREE,
    ACTION_WORDS = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP,
    ACTION_CONDITIONAL = CU_GRAPH_NODE_TYPE_CONDITIONAL, /* A host function, once it is instantiated. */
    /* These have no type of node. */
    ACTION_CALLBACK,
    ACTION_TASK,
} ActionKind;

typedef struct {
    CUfunction function;
    uint64_t function_id;
    Code *code;
    uint32_t grid[3], block[3], shared_size;
    bool cooperative;
} Launch;

/* What a side of a copy or fill lies in. Pageable memory is what CUDA does not know. */
typedef enum { IN_DEVICE, IN_MANAGED, IN_PINNED, IN_PAGEABLE } Residence;

typedef struct {
    ActionKind kind;
    Context *context; /* May be NULL if the action needs no device. */
    union {
        Launch launch;
        struct {
            Transfer transfer;
            Residence source, target;
            bool is_asynchronous;
        };
        struct {
            CUhostFn function;
            CUstreamCallback callback;
            CUstream stream;
            void *argument;
        } host;
        HeddleTask task;
        CUevent event;
        Region *region; /* Counted as a use. */
    };
    /* What it copied from its caller: a kernel's parameters, a task's arguments and ranges, the operations on words, or
     * the staged source of a copy. */
    size_t size;
    char *large;
    _Alignas(16) char small[128];
} Action;

static inline char *action_bytes(const Action *action) { return action->large ? action->large : (char *)action->small; }

/* A task's ranges follow its arguments. */
static inline size_t task_ranges_offset(const HeddleTask *task)
{
    return round_up(task->arguments_size, _Alignof(HeddleRange));
}

/* Makes room for the bytes, which start out arbitrary. */
CUresult action_reserve(Action *action, size_t size);

/* The description's own context, if it names one, comes before `context`. A graph's node is left to its caller. */
CUresult action_make(Action *action, Context *context, const CUgraphNodeParams *description);
CUresult action_copy(Action *copy, const Action *action);

/* Frees what it holds. Its kind and the members of its union stay readable. */
void action_drop(Action *action);

/* For messages: a kernel's or task's name, or the kind. */
const char *action_name(const Action *action);

/* The parts of action_make, each beside the entry points of its kind. */
CUresult launch_make(Action *action, const CUDA_KERNEL_NODE_PARAMS_v3 *kernel);
CUresult copy_make(Action *action, const CUDA_MEMCPY3D *copy);
CUresult fill_make(Action *action, const CUDA_MEMSET_NODE_PARAMS_v2 *fill);
CUresult words_make(Action *action, const CUDA_BATCH_MEM_OP_NODE_PARAMS_v2 *words);
CUresult conditional_check(const CUDA_CONDITIONAL_NODE_PARAMS *params);

/* Checks that all blocks of the launch can be resident at once, and makes it cooperative. */
CUresult launch_cooperate(Launch *launch);

/* Carries out an ACTION_WORDS, which may wait for ever. */
void words_run(const Action *action);

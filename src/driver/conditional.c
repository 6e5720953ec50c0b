/* Conditional nodes. A handle is the address of a word of device memory, to which cudaGraphSetConditional stores. A
 * node runs on a host thread, which reads the word and launches a body. Handles and instantiated bodies are user
 * objects of their graphs, so they last as long as any clone or launch needs them. */
#include "driver/executable.h"
#include "driver/region.h"

typedef struct {
    Region *word;
    bool has_default;
    Node reset; /* Stands in no graph. */
} Condition;

static void free_condition(void *argument)
{
    Condition *condition = argument;
    if (condition->word)
        region_set_allocated(condition->word, false);
    free(condition);
}

CUresult cpu_cuGraphConditionalHandleCreate(CUgraphConditionalHandle *handle, CUgraph graph, CUcontext context,
                                            unsigned value, unsigned flags)
{
    Region *word;
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(context_find(context, &context));
    TRY(require_pointer(handle));
    TRY(require_flags(flags, CU_GRAPH_COND_ASSIGN_DEFAULT));
    Condition *condition = calloc(1, sizeof *condition);
    TRY(user_attach(graph, condition, free_condition));
    TRY(region_new(REGION_DEVICE, sizeof value, NULL, &word));
    condition->word = word;
    word->is_variable = true;
    memcpy(word->base, &value, sizeof value);
    *handle = to_address(word->base);

    CUgraphNodeParams fill = {.type = CU_GRAPH_NODE_TYPE_MEMSET,
                              .memset = {*handle, 0, value, sizeof value, 1, 1, context}};
    TRY(action_make(&condition->reset.action, context, &fill));
    condition->has_default = flags != 0;
    return CUDA_SUCCESS;
}

const Node *conditional_reset(const UserHold *hold)
{
    const Condition *condition = user_argument(hold->object, free_condition);
    return condition && condition->has_default ? &condition->reset : NULL;
}

CUresult conditional_check(const CUDA_CONDITIONAL_NODE_PARAMS *params)
{
    const Region *word = region_at(params->handle);
    TRY(require(word && word->is_variable && word->size == sizeof(unsigned), "no such conditional handle"));
    TRY(require(params->type <= CU_GRAPH_COND_TYPE_SWITCH, "unknown type of condition"));
    unsigned most = params->type == CU_GRAPH_COND_TYPE_WHILE ? 1
                    : params->type == CU_GRAPH_COND_TYPE_IF  ? 2
                                                             : UINT32_MAX;
    return require(params->size && params->size <= most, "the node cannot have this many bodies");
}

typedef struct {
    Context *context;
    CUgraphConditionalNodeType type;
    const unsigned *word;
    unsigned count;
    CUgraphExec bodies[];
} Branches;

static void free_branches(void *argument)
{
    Branches *branches = argument;
    while (branches->count)
        cpu_cuGraphExecDestroy(branches->bodies[--branches->count]);
    free(branches);
}

/* A body that cannot be launched would leave wrong results behind a success, so it faults the context. */
static void run_branches(void *argument)
{
    const Branches *branches = argument;
    do {
        unsigned chosen = branches->type == CU_GRAPH_COND_TYPE_SWITCH ? *branches->word : *branches->word == 0;
        if (chosen >= branches->count)
            return;
        if (executable_run(branches->bodies[chosen], branches->context) != CUDA_SUCCESS &&
            cpu_device_fail(branches->context->cpu, FAULT_TRAP)) {
            diag_say("the body of a conditional node could not be launched; HEDDLE_LOG=api says why");
            cpu_device_reported(branches->context->cpu);
        }
    } while (branches->type == CU_GRAPH_COND_TYPE_WHILE && context_status(branches->context) == CUDA_SUCCESS);
}

CUresult conditional_instantiate(Node *node)
{
    const CUDA_CONDITIONAL_NODE_PARAMS *params = &node->description.conditional;
    Branches *branches = calloc(1, sizeof *branches + params->size * sizeof(CUgraphExec));
    TRY(user_attach(node->graph, branches, free_branches));
    *branches = (Branches){node->action.context, params->type, to_pointer(params->handle), 0};
    for (; branches->count < params->size; branches->count++)
        TRY(cpu_cuGraphInstantiateWithFlags(&branches->bodies[branches->count], params->phGraph_out[branches->count],
                                            0));
    node->action.host.function = run_branches;
    node->action.host.argument = branches;
    return CUDA_SUCCESS;
}

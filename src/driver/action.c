#include "driver/action.h"

#include "driver/context.h"
#include "driver/module.h"
#include "driver/region.h"

CUresult action_reserve(Action *action, size_t size)
{
    action->size = size;
    return require_memory(size <= sizeof action->small || (action->large = malloc(size)));
}

static bool holds_region(const Action *action) { return action->kind == ACTION_ALLOC || action->kind == ACTION_FREE; }

static CUresult choose_context(Action *action, CUcontext named)
{
    return named || !action->context ? context_find(named, &action->context) : CUDA_SUCCESS;
}

static CUresult use_region(Action *action, CUdeviceptr address)
{
    TRY(region_find_start(address, REGION_FREEABLE, &action->region));
    region_retain(action->region);
    return CUDA_SUCCESS;
}

static CUresult resolve(Action *action, const CUgraphNodeParams *node)
{
    switch (node->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        if (object_is(node->kernel.func, OBJECT_FUNCTION))
            action->context = node->kernel.func->object.context;
        else
            TRY(choose_context(action, node->kernel.ctx));
        return launch_make(action, &node->kernel);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        TRY(choose_context(action, node->memcpy.copyCtx));
        return copy_make(action, &node->memcpy.copyParams);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        TRY(choose_context(action, node->memset.ctx));
        return fill_make(action, &node->memset);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        TRY(choose_context(action, node->memOp.ctx));
        return words_make(action, &node->memOp);
    case CU_GRAPH_NODE_TYPE_HOST:
        action->host.function = node->host.fn;
        action->host.argument = node->host.userData;
        return require(node->host.fn != NULL, "the host function is null");
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT: return object_check(action->event = node->eventWait.event, OBJECT_EVENT);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD: return object_check(action->event = node->eventRecord.event, OBJECT_EVENT);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC: return use_region(action, node->alloc.dptr);
    case CU_GRAPH_NODE_TYPE_MEM_FREE: return use_region(action, node->free.dptr);
    case CU_GRAPH_NODE_TYPE_GRAPH:
    case CU_GRAPH_NODE_TYPE_EMPTY: return CUDA_SUCCESS;
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL:
    case CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT: return lack("an external semaphore");
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        TRY(choose_context(action, node->conditional.ctx));
        return conditional_check(&node->conditional);
    }
    return refuse(CUDA_ERROR_INVALID_VALUE, "unknown type of node");
}

CUresult action_make(Action *action, Context *context, const CUgraphNodeParams *description)
{
    memset(action, 0, offsetof(Action, small));
    action->kind = (ActionKind)description->type;
    action->context = context;
    CUresult result = resolve(action, description);
    if (result != CUDA_SUCCESS)
        free(action->large);
    return result;
}

CUresult action_copy(Action *copy, const Action *action)
{
    *copy = *action;
    if (action->large) {
        TRY(action_reserve(copy, action->size));
        memcpy(copy->large, action->large, action->size);
    }
    if (holds_region(action))
        region_retain(action->region);
    return CUDA_SUCCESS;
}

void action_drop(Action *action)
{
    free(action->large);
    action->large = NULL;
    if (holds_region(action))
        region_release(action->region);
}

const char *action_name(const Action *action)
{
    static const char *const names[] = {
        [ACTION_COPY] = "copy",
        [ACTION_FILL] = "fill",
        [ACTION_HOST] = "host function",
        [ACTION_GRAPH] = "graph",
        [ACTION_EMPTY] = "nothing",
        [ACTION_WAIT] = "wait for event",
        [ACTION_RECORD] = "record event",
        [ACTION_ALLOC] = "allocate",
        [ACTION_FREE] = "free",
        [ACTION_WORDS] = "memory operations",
        [ACTION_CONDITIONAL] = "condition",
        [ACTION_CALLBACK] = "callback",
    };
    switch (action->kind) {
    case ACTION_KERNEL: return action->launch.function->kernel->symbol->name;
    case ACTION_TASK: return action->task.name;
    default: return names[action->kind];
    }
}

/* User objects: resources of the application that live as long as some graph needs them. */
#include "driver/graph.h"

#include <limits.h>

struct CUuserObject_st {
    Object object;
    CUhostFn destroy;
    void *argument;
    atomic_size_t references;
};

static CUresult check_count(unsigned count) { return require(count && count <= INT_MAX, "the count is out of range"); }

static void release(UserObject *object, size_t count)
{
    if (count && atomic_fetch_sub(&object->references, count) == count) {
        object->destroy(object->argument);
        object_free(object);
    }
}

CUresult cpu_cuUserObjectCreate(CUuserObject *object, void *argument, CUhostFn destroy, unsigned count, unsigned flags)
{
    TRY(driver_check());
    TRY(check_count(count));
    TRY(require(destroy && flags == CU_USER_OBJECT_NO_DESTRUCTOR_SYNC, "no destructor, or the wrong flags"));
    TRY(ANSWER(object, object_new(OBJECT_USER, sizeof(UserObject), NULL)));
    TRY(require_memory(*object != NULL));
    (*object)->destroy = destroy;
    (*object)->argument = argument;
    (*object)->references = count;
    return CUDA_SUCCESS;
}

CUresult cpu_cuUserObjectRetain(CUuserObject object, unsigned count)
{
    TRY(object_check(object, OBJECT_USER));
    TRY(check_count(count));
    object->references += count;
    return CUDA_SUCCESS;
}

CUresult cpu_cuUserObjectRelease(CUuserObject object, unsigned count)
{
    TRY(object_check(object, OBJECT_USER));
    TRY(require(count && count <= object->references, "the object has fewer references"));
    release(object, count);
    return CUDA_SUCCESS;
}

static UserHold *find_hold(const Graph *graph, const UserObject *object)
{
    for_each (hold, &graph->holds)
        if (hold->object == object && hold->count)
            return hold;
    return NULL;
}

CUresult cpu_cuGraphRetainUserObject(CUgraph graph, CUuserObject object, unsigned count, unsigned flags)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(object_check(object, OBJECT_USER));
    TRY(check_count(count));
    TRY(require_flags(flags, CU_GRAPH_USER_OBJECT_MOVE));
    UserHold *hold = find_hold(graph, object);
    if (hold)
        hold->count += count;
    else
        TRY(require_memory(vector_push(&graph->holds, (UserHold){object, count})));
    return flags ? CUDA_SUCCESS : cpu_cuUserObjectRetain(object, count);
}

CUresult cpu_cuGraphReleaseUserObject(CUgraph graph, CUuserObject object, unsigned count)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    UserHold *hold = find_hold(graph, object);
    TRY(require(hold && count && count <= hold->count, "the graph has fewer references"));
    hold->count -= count;
    release(object, count);
    return CUDA_SUCCESS;
}

CUresult user_share_holds(Graph *graph, const Graph *source)
{
    for_each (hold, &source->holds)
        if (hold->count)
            TRY(cpu_cuGraphRetainUserObject(graph, hold->object, (unsigned)hold->count, 0));
    return CUDA_SUCCESS;
}

void user_release_holds(Graph *graph)
{
    for_each (hold, &graph->holds)
        release(hold->object, hold->count);
    vector_free(&graph->holds);
}

CUresult user_attach(Graph *graph, void *argument, CUhostFn destroy)
{
    UserObject *object;
    TRY(require_memory(argument != NULL));
    if (vector_reserve(&graph->holds, graph->holds.count + 1) &&
        cpu_cuUserObjectCreate(&object, argument, destroy, 1, CU_USER_OBJECT_NO_DESTRUCTOR_SYNC) == CUDA_SUCCESS)
        return cpu_cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE);
    destroy(argument);
    return CUDA_ERROR_OUT_OF_MEMORY;
}

void *user_argument(const UserObject *object, CUhostFn destroy)
{
    return object->destroy == destroy ? object->argument : NULL;
}

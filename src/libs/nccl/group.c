/* The operations of a group become one task for each context, which holds up all the streams that they name. */
#include "libs/nccl/group.h"

#include <stdlib.h>

typedef struct {
    ncclResult_t (*run)(void *argument);
    void *argument;
    ncclResult_t result;
    pthread_t thread;
    bool has_thread;
} Step;

typedef struct {
    unsigned depth, inner_groups;
    ncclResult_t result;
    Arena arena;
    ARRAY(Operation) operations;
    ARRAY(Step) steps;
} Group;

/* A task's arguments. */
typedef struct {
    size_t count;
    Operation operations[];
} Batch;

static _Thread_local Group group;

static void *run_step(void *argument)
{
    Step *step = argument;
    step->result = step->run(step->argument);
    return NULL;
}

/* The first has the caller's thread, as has any that gets no other. A failure outweighs ncclInProgress. */
static ncclResult_t run_together(Step *steps, size_t count)
{
    ncclResult_t result = ncclSuccess;
    for (size_t i = 1; i < count; i++)
        steps[i].has_thread = pthread_create(&steps[i].thread, NULL, run_step, &steps[i]) == 0;
    for (Step *step = steps; step < steps + count; step++) {
        if (step->has_thread)
            pthread_join(step->thread, NULL);
        else
            run_step(step);
        if (result == ncclSuccess || (result == ncclInProgress && step->result != ncclSuccess))
            result = step->result;
    }
    return result;
}

/* ---- The task ---- */

typedef struct {
    const Batch *batch;
    ncclComm_t comm;
} Part;

static ncclResult_t run_part(void *argument)
{
    const Part *part = argument;
    operations_run(part->comm, part->batch->operations, part->batch->count);
    return ncclSuccess;
}

static bool is_first_of_comm(const Batch *batch, size_t index)
{
    size_t first = 0;
    while (batch->operations[first].comm != batch->operations[index].comm)
        first++;
    return first == index;
}

static void run_batch(const void *arguments, size_t item)
{
    const Batch *batch = arguments;
    size_t count = 1;
    (void)item;
    for (size_t i = 1; i < batch->count; i++)
        count += is_first_of_comm(batch, i);
    Part parts[count];
    Step steps[count];
    for (size_t i = 0, at = 0; at < count; i++) {
        if (is_first_of_comm(batch, i)) {
            parts[at] = (Part){batch, batch->operations[i].comm};
            steps[at] = (Step){run_part, .argument = &parts[at]};
            at++;
        }
    }
    run_together(steps, count);
}

/* ---- Launching, with the batch's context current ---- */

static CUresult follow(CUstream follower, CUstream leader)
{
    CUevent event;
    CUresult result = cuEventCreate(&event, CU_EVENT_DISABLE_TIMING);
    if (result == CUDA_SUCCESS) {
        result = cuEventRecord(event, leader) ?: cuStreamWaitEvent(follower, event, 0);
        cuEventDestroy(event);
    }
    return result;
}

/* Where a launch in the stream stands among those of the communicator. */
static CUresult locate(ncclComm_t comm, CUstream stream, LastLaunch *now, LastLaunch **last)
{
    CUstreamCaptureStatus status;
    *now = (LastLaunch){0};
    CUresult result = cuStreamGetCaptureInfo(stream, &status, &now->capture_id, NULL, NULL, NULL, NULL)
                          ?: cuStreamGetId(stream, &now->stream_id);
    if (result != CUDA_SUCCESS)
        return result;
    *last = status == CU_STREAM_CAPTURE_STATUS_NONE ? &comm->queued : &comm->captured;
    now->event = (*last)->event;
    return CUDA_SUCCESS;
}

static CUresult follow_last_launch(ncclComm_t comm, CUstream stream)
{
    LastLaunch now, *last = NULL;
    CUresult result = locate(comm, stream, &now, &last);
    if (result != CUDA_SUCCESS || !last->event || last->capture_id != now.capture_id ||
        last->stream_id == now.stream_id)
        return result;
    return cuStreamWaitEvent(stream, last->event, 0);
}

static CUresult become_last_launch(ncclComm_t comm, CUstream stream)
{
    LastLaunch now, *last = NULL;
    CUresult result = locate(comm, stream, &now, &last);
    if (result == CUDA_SUCCESS && !now.event)
        result = cuEventCreate(&now.event, CU_EVENT_DISABLE_TIMING);
    if (result != CUDA_SUCCESS)
        return result;
    *last = now;
    return cuEventRecord(now.event, stream);
}

/* Orders the batch's first stream after, or before, all else that the batch must not overlap. */
static CUresult order(const Batch *batch, bool is_launched)
{
    CUresult result = CUDA_SUCCESS;
    CUstream own = batch->operations[0].stream;
    for (size_t i = 0; i < batch->count && result == CUDA_SUCCESS; i++) {
        const Operation *operation = &batch->operations[i];
        if (operation->stream != own)
            result = is_launched ? follow(operation->stream, own) : follow(own, operation->stream);
        if (result == CUDA_SUCCESS && is_first_of_comm(batch, i))
            result = (is_launched ? become_last_launch : follow_last_launch)(operation->comm, own);
    }
    return result;
}

static ncclResult_t check_stream(const Operation *operation)
{
    CUcontext context;
    TRY(from_cuda(cuStreamGetCtx(operation->stream, &context)));
    if (context == operation->comm->context)
        return ncclSuccess;
    return refuse(ncclInvalidUsage, "the stream of %s is not on device %d, where rank %d is",
                  flow_name(operation->signature.flow), operation->comm->device, operation->comm->rank);
}

static ncclResult_t launch(Arena *arena, const Batch *batch)
{
    HeddleRange *ranges = NEW_ARRAY(arena, HeddleRange, batch->count * OPERATION_RANGES);
    TRY(require_memory(ranges));
    HeddleTask task = {.name = batch->count == 1 ? flow_name(batch->operations[0].signature.flow) : "ncclGroupEnd",
                       .run = run_batch,
                       .items = 1,
                       .arguments = batch,
                       .arguments_size = sizeof *batch + batch->count * sizeof(Operation),
                       .ranges = ranges,
                       .blocks = true};
    for (size_t i = 0; i < batch->count; i++) {
        HeddleRange own[OPERATION_RANGES];
        TRY(comm_check(batch->operations[i].comm)); /* It may have been destroyed within the group. */
        TRY(check_stream(&batch->operations[i]));
        operation_ranges(&batch->operations[i], own);
        for (size_t k = 0; k < OPERATION_RANGES; k++)
            if (own[k].size)
                ranges[task.range_count++] = own[k];
    }
    return from_cuda(order(batch, false) ?: heddleLaunchTask(&task, batch->operations[0].stream) ?: order(batch, true));
}

static ncclResult_t launch_all(Group *ended)
{
    Batch *batch = arena_alloc(&ended->arena, 1, sizeof *batch + ended->operations.count * sizeof(Operation));
    TRY(require_memory(batch));
    while (ended->operations.count) {
        CUcontext context = ended->operations.items[0].comm->context;
        uint32_t left = 0;
        batch->count = 0;
        for_each (operation, &ended->operations)
            *(operation->comm->context == context ? &batch->operations[batch->count++]
                                                  : &ended->operations.items[left++]) = *operation;
        ended->operations.count = left;
        TRY(from_cuda(cuCtxPushCurrent(context)));
        ncclResult_t result = launch(&ended->arena, batch);
        cuCtxPopCurrent(&context);
        TRY(result);
    }
    return ncclSuccess;
}

/* ---- Groups ---- */

ncclResult_t ncclGroupStart(void)
{
    group.depth++;
    return ncclSuccess;
}

static ncclResult_t launch_unless_open(void)
{
    if (group.depth)
        return ncclSuccess;
    Group ended = group;
    group = (Group){0};
    ncclResult_t result = ended.result ?: launch_all(&ended) ?: run_together(ended.steps.items, ended.steps.count);
    arena_free(&ended.arena);
    return result;
}

ncclResult_t ncclGroupEnd(void)
{
    if (!group.depth)
        return refuse(ncclInvalidUsage, "ncclGroupEnd has no ncclGroupStart");
    group.depth--;
    group.inner_groups++;
    return launch_unless_open();
}

ncclResult_t ncclGroupSimulateEnd(ncclSimInfo_t *estimate)
{
    (void)estimate;
    DIAG_SAY_ONCE("ncclGroupSimulateEnd is not supported");
    group_spoil(ncclInvalidUsage);
    ncclGroupEnd();
    return ncclInvalidUsage;
}

ncclResult_t group_spoil(ncclResult_t result)
{
    if (group.depth && group.result == ncclSuccess)
        group.result = result;
    return result;
}

ncclResult_t group_add(Operation operation)
{
    operation.inner_group = group.inner_groups;
    if (!array_push(&group.arena, &group.operations, operation))
        group.result = require_memory(NULL);
    return launch_unless_open();
}

ncclResult_t group_do(ncclResult_t (*run)(void *argument), const void *argument, size_t size)
{
    void *copy = arena_copy(&group.arena, argument, size);
    if (!copy || !array_push(&group.arena, &group.steps, (Step){run, .argument = copy}))
        group.result = require_memory(NULL);
    return launch_unless_open();
}

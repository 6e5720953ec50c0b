/* The host's calls: an action at once, or in a stream. */
#include "libs/common/call.h"
#include "libs/nvshmem/pe.h"

#define X(name) [HEDDLE_SHMEM_##name] = "nvshmem_" #name,
static const char *const names[CALL_KINDS] = {[CALL_INIT] = "nvshmem_init",        [CALL_FINALIZE] = "nvshmem_finalize",
                                              [CALL_MALLOC] = "nvshmem_malloc",    [CALL_FREE] = "nvshmem_free",
                                              [CALL_SPLIT] = "nvshmem_team_split", HEDDLE_SHMEM_ACTIONS(X)};
#undef X

const char *call_name(int kind) { return kind < CALL_KINDS ? names[kind] : "an unknown call"; }

uint64_t heddleShmemRun(HeddleShmemCall call)
{
    return heddle_shmem_act(heddleShmemState(), call, heddle_shmem_alone());
}

static void run_queued(const void *call) { heddleShmemRun(*(const HeddleShmemCall *)call); }

static HeddleRange elements(const HeddleShmemCall *call, const void *start, ptrdiff_t gap, size_t pieces)
{
    if (gap < 0)
        return span(NULL, 0);
    return gap ? matrix_span(start, 1, call->count, (size_t)gap + 1, call->size)
               : span(start, call->count * call->size * pieces);
}

/* Only what it touches on its own PE. Words are meant to be raced for. */
static void declare_ranges(Call *task, const HeddleShmemCall *call)
{
    int action = call->action;
    bool is_collective = action > HEDDLE_SHMEM_barrier;
    size_t members = (size_t)MAX(nvshmem_team_n_pes(call->team), 0);
    bool scatters = action == HEDDLE_SHMEM_alltoall || action == HEDDLE_SHMEM_reducescatter;
    bool gathers = action == HEDDLE_SHMEM_alltoall || action == HEDDLE_SHMEM_fcollect;
    bool is_idle_source = action == HEDDLE_SHMEM_broadcast && call->pe != nvshmem_team_my_pe(call->team);
    if (action == HEDDLE_SHMEM_put || (is_collective && !is_idle_source))
        call_reads(task, elements(call, call->source, call->source_gap, scatters ? members : 1));
    if (action == HEDDLE_SHMEM_get || is_collective)
        call_writes(task, elements(call, call->dest, call->dest_gap, gathers ? members : 1));
}

int heddleShmemEnqueue(HeddleShmemCall call, cudaStream_t stream)
{
    Call task = {.name = call_name(call.action), .stream = stream, .blocks = true};
    declare_ranges(&task, &call);
    const char *error = "an unknown error";
    CUresult result = call_run(&task, run_queued, &call, sizeof call);
    if (result != CUDA_SUCCESS) {
        cuGetErrorName(result, &error);
        pe_fail("PE %d cannot put %s in its stream: %s", nvshmem_my_pe(), task.name, error);
    }
    return NVSHMEMX_SUCCESS;
}

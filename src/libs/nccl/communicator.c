/* Making, asking and ending communicators. */
#include "libs/nccl/communicator.h"

#include "abi/driver.h"
#include "libs/common/library.h"
#include "libs/nccl/exchange.h"
#include "libs/nccl/group.h"

#include <stdlib.h>
#include <string.h>

enum { COMM_TAG = 0x48444e43, MAX_RANKS = 16384 }; /* So that a tag for each pair and channel fits an int. */
enum { BY_SPLITTING, BY_SHRINKING };

ncclResult_t comm_check(ncclComm_t comm)
{
    TRY(require(comm, "the communicator is null"));
    return require(comm->tag == COMM_TAG && comm->member, "the communicator has been destroyed, or is none");
}

void comm_report_failure(ncclComm_t comm)
{
    comm->has_pending_error = true;
    if (!comm->knows_of_failure)
        heddleSetPendingError(comm->context, CUDA_ERROR_LAUNCH_FAILED);
    if (comm->knows_of_failure)
        heddleSetPendingError(comm->context, CUDA_SUCCESS);
}

static void acknowledge_failure(ncclComm_t comm)
{
    comm->knows_of_failure = true;
    if (atomic_exchange(&comm->has_pending_error, false))
        heddleSetPendingError(comm->context, CUDA_SUCCESS);
}

static ncclResult_t status_of(ncclComm_t comm)
{
    ncclResult_t result = team_status(comm->member->team);
    if (result != ncclSuccess)
        acknowledge_failure(comm);
    return result;
}

ncclResult_t comm_use(ncclComm_t comm)
{
    TRY(comm_check(comm));
    TRY(require(!comm->is_finalized, "the communicator has been finalised"));
    return team_await(comm->member->team) ?: status_of(comm);
}

/* ---- Making ---- */

static ncclResult_t read_config(const ncclConfig_t *config, bool *is_blocking)
{
    const char *setting = getenv("NCCL_COMM_BLOCKING");
    if (config) {
        TRY(require(config->magic == HEDDLE_NCCL_CONFIG_MAGIC, "the configuration lacks NCCL_CONFIG_INITIALIZER"));
        if (config->blocking != NCCL_CONFIG_UNDEF_INT) {
            TRY(require(config->blocking == 0 || config->blocking == 1, "`blocking` must be 0 or 1"));
            *is_blocking = config->blocking;
        }
    }
    if (setting && (*setting == '0' || *setting == '1'))
        *is_blocking = *setting == '1';
    return ncclSuccess;
}

static ncclResult_t new_comm(CUcontext context, bool is_blocking, const TeamId *id, int size, int rank,
                             ncclComm_t *made)
{
    CUdevice device;
    Member *member;
    TRY(from_cuda(cuCtxGetDevice_v2(&device, context)));
    ncclComm_t comm = malloc(sizeof *comm);
    ncclResult_t result = require_memory(comm) ?: team_enter(id, size, rank, &member);
    if (result != ncclSuccess) {
        free(comm);
        return result;
    }
    *comm = (struct ncclComm){COMM_TAG, member, rank,        size,
                              context,  device, is_blocking, .running = PTHREAD_MUTEX_INITIALIZER};
    member->context = context;
    *made = comm;
    return ncclSuccess;
}

static ncclResult_t form(void *argument)
{
    ncclComm_t comm = *(ncclComm_t *)argument;
    TRY(comm_check(comm));
    return (comm->is_blocking ? team_await : team_poll)(comm->member->team);
}

/* On a GPU, calls get here only if NVIDIA's library is missing. */
static ncclResult_t check_backend(void)
{
    TRY(from_cuda(cuInit(0)));
    return library_on_gpu() ? refuse(ncclSystemError, "on a GPU, NVIDIA's libnccl.so.2 must be installed")
                            : ncclSuccess;
}

ncclResult_t ncclGetUniqueId(ncclUniqueId *unique)
{
    TeamId id;
    TRY(team_new_id(&id));
    TRY(ANSWER(unique, (ncclUniqueId){{0}}));
    memcpy(unique, &id, sizeof id);
    return ncclSuccess;
}

ncclResult_t ncclCommInitRankScalable(ncclComm_t *comm, int ranks, int rank, int id_count, ncclUniqueId *ids,
                                      ncclConfig_t *config)
{
    TeamId id;
    CUcontext context;
    bool is_blocking = true;
    TRY(ANSWER(comm, NULL));
    TRY(require(ids && id_count > 0, "there is no id"));
    if (ranks < 1 || ranks > MAX_RANKS || rank < 0 || rank >= ranks)
        return refuse(ncclInvalidArgument, "there is no rank %d among %d", rank, ranks);
    TRY(read_config(config, &is_blocking));
    TRY(team_read_id(ids, &id));
    TRY(check_backend());
    TRY(from_cuda(library_context(&context)));
    TRY(new_comm(context, is_blocking, &id, ranks, rank, comm));
    return group_do(form, comm, sizeof(ncclComm_t));
}

ncclResult_t ncclCommInitRankConfig(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank, ncclConfig_t *config)
{
    return ncclCommInitRankScalable(comm, ranks, rank, 1, &id, config);
}

ncclResult_t ncclCommInitRank(ncclComm_t *comm, int ranks, ncclUniqueId id, int rank)
{
    return ncclCommInitRankConfig(comm, ranks, id, rank, NULL);
}

static ncclResult_t check_devices(int count, const int *devices)
{
    int present;
    TRY(from_cuda(cuDeviceGetCount(&present)));
    for (int i = 0; i < count; i++) {
        int device = devices ? devices[i] : i;
        if (device < 0 || device >= present)
            return refuse(devices ? ncclInvalidArgument : ncclUnhandledCudaError,
                          "there is no device %d among %d; HEDDLE_CPU_DEVICES gives more", device, present);
        for (int earlier = 0; devices && earlier < i; earlier++)
            if (devices[earlier] == device)
                return refuse(ncclInvalidUsage, "ranks %d and %d are both on device %d", earlier, i, device);
    }
    return ncclSuccess;
}

ncclResult_t ncclCommInitAll(ncclComm_t *comms, int count, const int *devices)
{
    TeamId id;
    TRY(require(comms && count >= 0, "the list is null, or its length negative"));
    TRY(check_backend());
    TRY(check_devices(count, devices));
    TRY(team_new_id(&id));
    for (int rank = 0; rank < count; rank++) {
        CUcontext context;
        TRY(from_cuda(cuDevicePrimaryCtxRetain(&context, devices ? devices[rank] : rank)));
        TRY(new_comm(context, true, &id, count, rank, &comms[rank]));
    }
    return ncclSuccess;
}

typedef struct {
    int color, key;
} Wish;

typedef struct {
    ncclComm_t parent, *part;
    Wish wish;
    int number;
    bool is_blocking;
} Split;

static bool comes_before(const Wish *wishes, int a, int b)
{
    return wishes[a].key != wishes[b].key ? wishes[a].key < wishes[b].key : a < b;
}

static ncclResult_t join_part(Split *split, const Wish *wishes)
{
    ncclComm_t parent = split->parent;
    int size = 0, rank = 0, first = parent->rank;
    for (int other = 0; other < parent->size; other++) {
        if (wishes[other].color != split->wish.color)
            continue;
        size++;
        rank += comes_before(wishes, other, parent->rank);
        first = comes_before(wishes, other, first) ? other : first;
    }
    int words[] = {BY_SPLITTING, split->number, split->wish.color};
    TeamId id = team_derive_id(parent->member->team, first, words, COUNT_OF(words));
    TRY(new_comm(parent->context, split->is_blocking, &id, size, rank, split->part));
    return team_await((*split->part)->member->team);
}

static ncclResult_t run_split(void *argument)
{
    Split *split = argument;
    ncclComm_t parent = split->parent;
    TRY(comm_check(parent));
    Wish *wishes = calloc((size_t)parent->size, sizeof *wishes);
    TRY(require_memory(wishes));
    exchange_with_all((Exchange){parent->member, CHANNEL_SPLIT, "ncclCommSplit", NULL}, &split->wish, wishes,
                      sizeof *wishes);
    ncclResult_t result = status_of(parent);
    if (result == ncclSuccess && split->wish.color != NCCL_SPLIT_NOCOLOR)
        result = join_part(split, wishes);
    free(wishes);
    return result;
}

ncclResult_t ncclCommSplit(ncclComm_t comm, int color, int key, ncclComm_t *part, ncclConfig_t *config)
{
    TRY(comm_use(comm));
    TRY(ANSWER(part, NULL));
    Split split = {comm, part, {color, key}, comm->splits, comm->is_blocking};
    TRY(read_config(config, &split.is_blocking));
    comm->splits++;
    return group_do(run_split, &split, sizeof split);
}

static void abort_operations(ncclComm_t comm)
{
    acknowledge_failure(comm);
    comm->member->is_aborted = true;
}

/* The ranks that remain, in order, followed by BY_SHRINKING. Returns how many they are. */
static int list_remaining(ncclComm_t comm, const int *excluded, int excluded_count, int *remaining)
{
    int count = 0;
    for (int rank = 0; rank < comm->size; rank++) {
        int at = 0;
        while (at < excluded_count && excluded[at] != rank)
            at++;
        if (at == excluded_count)
            remaining[count++] = rank;
    }
    remaining[count] = BY_SHRINKING;
    return count;
}

/* It needs nothing of the parent but its id, so it works after a failure. */
ncclResult_t ncclCommShrink(ncclComm_t comm, int *excluded, int excluded_count, ncclComm_t *rest, ncclConfig_t *config,
                            int flags)
{
    TRY(comm_check(comm));
    TRY(ANSWER(rest, NULL));
    TRY(require(excluded && excluded_count > 0 && !(flags & ~NCCL_SHRINK_ABORT), "no ranks to exclude, or bad flags"));
    bool is_blocking = comm->is_blocking;
    TRY(read_config(config, &is_blocking));
    for (int i = 0; i < excluded_count; i++)
        if (excluded[i] < 0 || excluded[i] >= comm->size || excluded[i] == comm->rank)
            return refuse(ncclInvalidArgument, "rank %d cannot exclude rank %d", comm->rank, excluded[i]);
    if (flags & NCCL_SHRINK_ABORT)
        abort_operations(comm);
    int *remaining = calloc((size_t)comm->size + 1, sizeof(int)), rank = 0;
    TRY(require_memory(remaining));
    int size = list_remaining(comm, excluded, excluded_count, remaining);
    while (remaining[rank] != comm->rank)
        rank++;
    TeamId id = team_derive_id(comm->member->team, remaining[0], remaining, (size_t)size + 1);
    free(remaining);
    TRY(new_comm(comm->context, is_blocking, &id, size, rank, rest));
    return group_do(form, rest, sizeof(ncclComm_t));
}

/* ---- Ending ---- */

static void wait_for_operations(ncclComm_t comm)
{
    if (comm->queued.event)
        cuEventSynchronize(comm->queued.event);
}

ncclResult_t ncclCommFinalize(ncclComm_t comm)
{
    if (!comm)
        return ncclSuccess;
    TRY(comm_use(comm));
    comm->is_finalized = true;
    wait_for_operations(comm);
    return status_of(comm);
}

static void destroy(ncclComm_t comm)
{
    pthread_mutex_lock(&comm->running);
    Member *member = atomic_exchange(&comm->member, NULL);
    pthread_mutex_unlock(&comm->running);
    /* After a failure, MPI may yet finish a transfer into it. */
    if (member->team->failure == ncclSuccess)
        free(comm->scratch);
    team_leave(member);
    arena_free(&comm->arena);
    cuEventDestroy(comm->queued.event);
    cuEventDestroy(comm->captured.event);
}

ncclResult_t ncclCommDestroy(ncclComm_t comm)
{
    if (!comm)
        return ncclSuccess;
    TRY(comm_check(comm));
    bool had_failed = comm->member->team->failure != ncclSuccess;
    wait_for_operations(comm);
    ncclResult_t result = !had_failed && comm->has_pending_error ? status_of(comm) : ncclSuccess;
    destroy(comm);
    return result;
}

ncclResult_t ncclCommAbort(ncclComm_t comm)
{
    if (!comm)
        return ncclSuccess;
    TRY(comm_check(comm));
    abort_operations(comm);
    destroy(comm);
    return ncclSuccess;
}

/* ---- Asking ---- */

ncclResult_t ncclCommGetAsyncError(ncclComm_t comm, ncclResult_t *result)
{
    return comm_check(comm) ?: ANSWER(result, team_poll(comm->member->team) ?: status_of(comm));
}

ncclResult_t ncclCommCount(ncclComm_t comm, int *ranks) { return comm_check(comm) ?: ANSWER(ranks, comm->size); }
ncclResult_t ncclCommUserRank(ncclComm_t comm, int *rank) { return comm_check(comm) ?: ANSWER(rank, comm->rank); }
ncclResult_t ncclCommCuDevice(ncclComm_t comm, int *device) { return comm_check(comm) ?: ANSWER(device, comm->device); }

/* ---- Memory. All of it is as good as registered. ---- */

ncclResult_t ncclMemAlloc(void **pointer, size_t size)
{
    CUcontext context;
    CUdeviceptr address = 0;
    TRY(require(pointer, "a pointer is null"));
    TRY(from_cuda(library_context(&context) ?: size ? cuMemAlloc(&address, size) : CUDA_SUCCESS));
    return ANSWER(pointer, (void *)(uintptr_t)address);
}

ncclResult_t ncclMemFree(void *pointer) { return pointer ? from_cuda(cuMemFree((uintptr_t)pointer)) : ncclSuccess; }

ncclResult_t ncclCommRegister(ncclComm_t comm, void *buffer, size_t size, void **handle)
{
    return comm_check(comm) ?: ANSWER(handle, size ? buffer : NULL);
}

ncclResult_t ncclCommDeregister(ncclComm_t comm, void *handle)
{
    (void)handle;
    return comm_check(comm);
}

ncclResult_t ncclCommWindowRegister(ncclComm_t comm, void *buffer, size_t size, ncclWindow_t *window, int flags)
{
    TRY(require(!(flags & ~NCCL_WIN_COLL_SYMMETRIC), "unknown flags"));
    return ncclCommRegister(comm, buffer, size, (void **)window);
}

ncclResult_t ncclCommWindowDeregister(ncclComm_t comm, ncclWindow_t window) { return ncclCommDeregister(comm, window); }

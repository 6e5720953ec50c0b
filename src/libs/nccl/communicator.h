/* What an ncclComm_t points to: one rank of a team, on a device. */
#pragma once
#include "base/arena.h"
#include "libs/cluster/combine.h"
#include "libs/nccl/team.h"

/* An operator from ncclRedOpCreatePreMulSum. */
typedef struct {
    bool is_live;
    ncclDataType_t type;
    const void *pointer; /* Read when an operation runs; or NULL, and then `value` holds. */
    Element value;
} Scale;

/* The last launch, which the next must follow even if it is in another stream. */
typedef struct {
    CUevent event; /* NULL before the first. */
    unsigned long long stream_id;
    cuuint64_t capture_id;
} LastLaunch;

/* It is never freed, as graphs and programs may keep the handle. */
struct ncclComm {
    uint32_t tag;
    Member *_Atomic member; /* NULL once it is destroyed. */
    int rank, size;
    CUcontext context;
    CUdevice device;
    bool is_blocking, is_finalized;
    int splits;
    LastLaunch queued, captured;
    Arena arena;
    ARRAY(Scale) scales;

    /* Until the program has learnt of a failure from NCCL, it learns of it from CUDA. */
    atomic_bool has_pending_error, knows_of_failure;

    pthread_mutex_t running; /* Held while its operations run, and guards the scratch memory. */
    void *scratch;
};

/* That it is a live communicator. */
ncclResult_t comm_check(ncclComm_t comm);

/* That it can take an operation. It waits for one that is still forming. */
ncclResult_t comm_use(ncclComm_t comm);

/* For a running operation that has failed. */
void comm_report_failure(ncclComm_t comm);

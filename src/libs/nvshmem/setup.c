/* Starting and ending. */
#include "base/arena.h"
#include "libs/common/library.h"
#include "libs/nvshmem/pe.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef void (*Binder)(HeddleShmem *state);

Pe pe;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena arena;
static ARRAY(Binder) binders;
static unsigned starts;

void pe_end_job(int status)
{
    fflush(NULL);
    if (pe.link)
        transport->abort(status);
    _exit(status);
}

void pe_fail(const char *format, ...)
{
    char message[sizeof(Error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    diag_say("NVSHMEM: %s", message);
    pe_end_job(EXIT_FAILURE);
}

HeddleShmem *heddleShmemState(void)
{
    if (!pe.header || !pe.header->state.is_open)
        pe_fail("a call comes before nvshmem_init, or after nvshmem_finalize");
    return &pe.header->state;
}

void heddleShmemRegister(int format, Binder bind)
{
    if (format != HEDDLE_SHMEM_FORMAT)
        pe_fail("the program was built with a later release of Heddle");
    pthread_mutex_lock(&lock);
    if (!array_push(&arena, &binders, bind))
        pe_fail("out of memory");
    if (pe.header)
        bind(&pe.header->state);
    pthread_mutex_unlock(&lock);
}

/* The others may still reach into this PE until they too have finished. */
static void stop(void)
{
    barrier_pass(TEAM_MANAGEMENT, CALL_FINALIZE, 0);
    if (pe.link)
        transport->least(pe.link, &(uint64_t){0});
    service_stop();
    pe.header->state.is_open = false;
    starts = 0;
}

/* Kernels may still be running, so the heaps stay. */
static void stop_with_mpi(void)
{
    if (starts)
        stop();
}

static bool join_job(unsigned flags, const nvshmemx_init_attr_t *attributes, Error *error)
{
    bool has_id = flags & NVSHMEMX_INIT_WITH_UNIQUEID, has_communicator = flags & NVSHMEMX_INIT_WITH_MPI_COMM;
    if (flags & ~(unsigned)(NVSHMEMX_INIT_WITH_UNIQUEID | NVSHMEMX_INIT_WITH_MPI_COMM))
        return error_set(error, ERROR_UNSUPPORTED, "starting from OpenSHMEM, or with unknown flags, is not supported");
    if (flags && (!attributes || (has_communicator && !attributes->mpi_comm)))
        return error_set(error, ERROR_INVALID, "the attributes are missing");
    pe.link = NULL;
    if (has_id ? attributes->pes == 1 : job_size() == 1)
        return true;
    if (has_id && attributes->pes != job_size())
        return error_set(error, ERROR_UNSUPPORTED, "an id for %d PEs in a job of %d is not supported; pass an MPI_Comm",
                         attributes->pes, job_size());
    if (!job_start(error))
        return false;
    transport->before_stop(stop_with_mpi);
    pe.link = transport->link_all(has_communicator ? attributes->mpi_comm : NULL, has_id ? attributes->pe : 0);
    if (!pe.link)
        return error_set(error, ERROR_SYSTEM, "MPI cannot connect the PEs");
    return pe.link->size <= HEDDLE_SHMEM_MAX_PES ||
           error_set(error, ERROR_UNSUPPORTED, "more than %d PEs are not supported", HEDDLE_SHMEM_MAX_PES);
}

static bool start(unsigned flags, const nvshmemx_init_attr_t *attributes, Error *error)
{
    if (cuInit(0) != CUDA_SUCCESS || library_on_gpu())
        return error_set(error, ERROR_UNSUPPORTED, "only the CPU device is supported; set HEDDLE_DEVICE=cpu");
    if (!join_job(flags, attributes, error) || !heap_open(error))
        return false;
    HeddleShmem *state = &pe.header->state;
    state->far_word = service_far_word;
    state->far_move = service_far_move;
    state->advance = collective_advance;
    state->is_open = true;
    teams_start();
    if (!service_start(error))
        return false;
    barrier_pass(TEAM_MANAGEMENT, CALL_INIT, 0);
    for_each (bind, &binders)
        (*bind)(state);
    return true;
}

int nvshmemx_init_attr(unsigned flags, nvshmemx_init_attr_t *attributes)
{
    Error error = {ERROR_NONE, ""};
    pthread_mutex_lock(&lock);
    if (starts || start(flags, attributes, &error))
        starts++;
    pthread_mutex_unlock(&lock);
    if (error.kind != ERROR_NONE)
        diag_say("NVSHMEM: %s", error.message);
    switch (error.kind) {
    case ERROR_NONE: return NVSHMEMX_SUCCESS;
    case ERROR_MEMORY: return NVSHMEMX_ERROR_OUT_OF_MEMORY;
    case ERROR_UNSUPPORTED: return NVSHMEMX_ERROR_NOT_SUPPORTED;
    default: return NVSHMEMX_ERROR_INVALID_VALUE;
    }
}

void nvshmem_init(void)
{
    if (nvshmemx_init_attr(0, NULL) != NVSHMEMX_SUCCESS)
        pe_end_job(EXIT_FAILURE);
}

void nvshmem_query_thread(int *provided) { *provided = NVSHMEM_THREAD_MULTIPLE; }

int nvshmem_init_thread(int requested, int *provided)
{
    (void)requested;
    nvshmem_query_thread(provided);
    return nvshmemx_init_attr(0, NULL);
}

int nvshmemx_init_status(void) { return starts ? NVSHMEM_STATUS_IS_INITIALIZED : NVSHMEM_STATUS_NOT_INITIALIZED; }

void nvshmem_finalize(void)
{
    pthread_mutex_lock(&lock);
    if (starts && --starts == 0) {
        cuCtxSynchronize();
        stop();
        heap_close();
    }
    pthread_mutex_unlock(&lock);
}

/* The job is what the PEs have in common, so an id need say nothing. */
int nvshmemx_get_uniqueid(nvshmemx_uniqueid_t *id)
{
    if (id)
        *id = (nvshmemx_uniqueid_t)NVSHMEMX_UNIQUEID_INITIALIZER;
    return id ? NVSHMEMX_SUCCESS : NVSHMEMX_ERROR_INVALID_VALUE;
}

int nvshmemx_set_attr_uniqueid_args(int own, int pes, const nvshmemx_uniqueid_t *id, nvshmemx_init_attr_t *attributes)
{
    if (!id || !attributes || own < 0 || own >= pes)
        return NVSHMEMX_ERROR_INVALID_VALUE;
    attributes->pe = own;
    attributes->pes = pes;
    return NVSHMEMX_SUCCESS;
}

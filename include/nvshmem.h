/* NVSHMEM: a heap that is laid out alike on every processing element (PE), and that any of them can reach, from the
 * host and from kernels. The calls that come in a version for each type are in heddle/nvshmem/calls.h. */
#pragma once
#include "heddle/nvshmem/calls.h"
#include "heddle/nvshmem/extensions.h"

#define NVSHMEM_MAJOR_VERSION 1
#define NVSHMEM_MINOR_VERSION 3
#define NVSHMEM_VENDOR_MAJOR_VERSION 3
#define NVSHMEM_VENDOR_MINOR_VERSION 0
#define NVSHMEM_VENDOR_PATCH_VERSION 0
#define NVSHMEM_VENDOR_STRING "Heddle's NVSHMEM"
#define NVSHMEM_MAX_NAME_LEN 256
#define NVSHMEM_TEAM_NUM_CONTEXTS 1

enum { NVSHMEM_THREAD_SINGLE, NVSHMEM_THREAD_FUNNELED, NVSHMEM_THREAD_SERIALIZED, NVSHMEM_THREAD_MULTIPLE };

typedef struct {
    int version, num_contexts;
} nvshmem_team_config_t;

#define NVSHMEM_TEAM_CONFIG_INITIALIZER {1, 0}

#ifdef __cplusplus
extern "C" {
#endif

/* All PEs make each of these calls, with the same arguments. */
void nvshmem_init(void);
int nvshmem_init_thread(int requested, int *provided);
void nvshmem_finalize(void);
void *nvshmem_malloc(size_t size);
void *nvshmem_calloc(size_t count, size_t size);
void *nvshmem_align(size_t alignment, size_t size);
void nvshmem_free(void *memory);

/* All PEs of the parent make these. Those that are left out get NVSHMEM_TEAM_INVALID. */
int nvshmem_team_split_strided(nvshmem_team_t parent, int start, int stride, int size,
                               const nvshmem_team_config_t *config, long config_mask, nvshmem_team_t *team);
int nvshmem_team_split_2d(nvshmem_team_t parent, int row_length, const nvshmem_team_config_t *row_config, long row_mask,
                          nvshmem_team_t *row, const nvshmem_team_config_t *column_config, long column_mask,
                          nvshmem_team_t *column);
void nvshmem_team_destroy(nvshmem_team_t team);
void nvshmem_team_get_config(nvshmem_team_t team, nvshmem_team_config_t *config);

void nvshmem_query_thread(int *provided);

#ifdef __cplusplus
}
#endif

HEDDLE_SHMEM_BOTH int nvshmem_my_pe(void) { return HEDDLE_SHMEM_STATE->pe; }
HEDDLE_SHMEM_BOTH int nvshmem_n_pes(void) { return HEDDLE_SHMEM_STATE->pes; }

/* Where a PE's copy of a symmetric object can be loaded and stored, or NULL. */
HEDDLE_SHMEM_BOTH void *nvshmem_ptr(const void *object, int pe)
{
    const HeddleShmem *state = HEDDLE_SHMEM_STATE;
    uintptr_t offset = (uintptr_t)object - (uintptr_t)state;
    char *heap = (unsigned)pe < (unsigned)state->pes && offset < state->heap_size ? state->heaps[pe] : NULL;
    return heap ? heap + offset : NULL;
}

/* These three give -1 where there is no answer. */
HEDDLE_SHMEM_BOTH int nvshmem_team_n_pes(nvshmem_team_t team)
{
    int size = (unsigned)team < HEDDLE_SHMEM_MAX_TEAMS ? HEDDLE_SHMEM_STATE->teams[team].size : 0;
    return size ? size : -1;
}

HEDDLE_SHMEM_BOTH int nvshmem_team_my_pe(nvshmem_team_t team)
{
    return nvshmem_team_n_pes(team) > 0 ? HEDDLE_SHMEM_STATE->teams[team].index : -1;
}

HEDDLE_SHMEM_BOTH int nvshmem_team_translate_pe(nvshmem_team_t from, int pe, nvshmem_team_t to)
{
    const HeddleShmemTeam *teams = HEDDLE_SHMEM_STATE->teams;
    for (int i = 0; pe >= 0 && pe < nvshmem_team_n_pes(from) && i < nvshmem_team_n_pes(to); i++)
        if (teams[to].members[i] == teams[from].members[pe])
            return i;
    return -1;
}

HEDDLE_SHMEM_BOTH void nvshmem_info_get_version(int *major, int *minor)
{
    *major = NVSHMEM_MAJOR_VERSION;
    *minor = NVSHMEM_MINOR_VERSION;
}

HEDDLE_SHMEM_BOTH void nvshmem_info_get_name(char *name)
{
    memcpy(name, NVSHMEM_VENDOR_STRING, sizeof NVSHMEM_VENDOR_STRING);
}

HEDDLE_SHMEM_BOTH void nvshmemx_vendor_get_version_info(int *major, int *minor, int *patch)
{
    *major = NVSHMEM_VENDOR_MAJOR_VERSION;
    *minor = NVSHMEM_VENDOR_MINOR_VERSION;
    *patch = NVSHMEM_VENDOR_PATCH_VERSION;
}

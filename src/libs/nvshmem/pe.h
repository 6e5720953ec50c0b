/* This process as a PE. */
#pragma once
#include "libs/cluster/job.h"
#include "libs/cluster/patience.h"

#include <cuda_runtime.h>

#pragma GCC visibility push(default)
#include <nvshmem.h>
#pragma GCC visibility pop

#define HEDDLE_SHMEM_UNTIL(condition) for (Patience patience = {0}; !(condition); patience_pause(&patience))
#include <heddle/nvshmem/actions.h>

/* All PEs again, for the library's own barriers, which may overlap those that the program has queued. */
enum { TEAM_MANAGEMENT = NVSHMEMX_TEAM_NODE + 1, FIRST_FREE_TEAM };

/* What those barriers are for, beside the actions. */
enum { CALL_INIT = HEDDLE_SHMEM_ACTION_COUNT, CALL_FINALIZE, CALL_MALLOC, CALL_FREE, CALL_SPLIT, CALL_KINDS };

/* The part of a heap that is not the program's. */
typedef struct {
    HeddleShmem state;
    /* For each team, the latest arrival of each member at a barrier, as that member wrote it. */
    uint64_t arrivals[HEDDLE_SHMEM_MAX_TEAMS][HEDDLE_SHMEM_MAX_PES];
    uint64_t used_teams; /* A bit for each. */
    Identity identity;
} Header;

typedef struct {
    Header *header;                         /* NULL unless NVSHMEM is initialised. */
    const Link *link;                       /* NULL for a PE that is alone. */
    char *neighbours[HEDDLE_SHMEM_MAX_PES]; /* The heaps on this host, even if the state hides them. */
} Pe;

extern Pe pe;

/* NVSHMEM's calls have no way to return an error, so as in MPI, one ends the job. */
_Noreturn void pe_fail(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void pe_end_job(int status);

/* NULL unless this PE is in the team. */
static inline HeddleShmemTeam *team_of(nvshmem_team_t team)
{
    return nvshmem_team_n_pes(team) > 0 ? &pe.header->state.teams[team] : NULL;
}

const char *call_name(int kind);

/* ---- heap.c ---- */

/* Maps the heaps, and sets `header`. */
bool heap_open(Error *error);
void heap_close(void);

/* ---- teams.c ---- */

void teams_start(void);

/* ---- barrier.c: the members must agree on the kind of call, and on a number that stands for its arguments ---- */

void barrier_arrive(nvshmem_team_t team, int kind, uint64_t arguments);
bool barrier_is_over(nvshmem_team_t team);
void barrier_pass(nvshmem_team_t team, int kind, uint64_t arguments);

/* Ends the job if a barrier cannot end. One thread calls it every so often. */
void barriers_watch(void);

/* ---- collective.c ---- */

HeddleShmemEntry collective_advance;

/* ---- service.c ---- */

bool service_start(Error *error);
void service_stop(void);
HeddleShmemEntry service_far_word, service_far_move;

/* Each member of a team writes its arrival into the heaps of all. An arrival is the barrier's number, above the kind of
 * call and a digest of its arguments. */
#include "libs/nvshmem/pe.h"

enum { DIGEST_BITS = 16, KIND_BITS = 8 };

/* A team's barrier, as the watch last saw it. */
typedef struct {
    uint64_t arrival;
    Patience patience;
} Vigil;

static uint64_t number_of(uint64_t arrival) { return arrival >> (DIGEST_BITS + KIND_BITS); }
static int kind_of(uint64_t arrival) { return (int)(arrival >> DIGEST_BITS & low_bits(KIND_BITS)); }

static uint64_t arrival_of(nvshmem_team_t team, int index)
{
    return __atomic_load_n(&pe.header->arrivals[team][index], __ATOMIC_ACQUIRE);
}

void barrier_arrive(nvshmem_team_t handle, int kind, uint64_t arguments)
{
    const HeddleShmemTeam *team = team_of(handle);
    if (!team)
        pe_fail("PE %d calls %s for team %d, which it is not in", nvshmem_my_pe(), call_name(kind), handle);
    uint64_t number = number_of(arrival_of(handle, team->index)) + 1;
    uint64_t digest = arguments * UINT64_C(0x9e3779b97f4a7c15) >> (64 - DIGEST_BITS);
    uint64_t arrival = (number << KIND_BITS | (uint64_t)kind) << DIGEST_BITS | digest;
    nvshmem_fence();
    for (int i = 0; i < team->size; i++)
        nvshmem_uint64_p(&pe.header->arrivals[handle][team->index], arrival, team->members[i]);
}

/* Of two members that disagree, neither can pass without seeing it. */
bool barrier_is_over(nvshmem_team_t handle)
{
    const HeddleShmemTeam *team = team_of(handle);
    uint64_t own = arrival_of(handle, team->index);
    for (int i = 0; i < team->size; i++) {
        uint64_t other = arrival_of(handle, i);
        if (number_of(other) < number_of(own))
            return false;
        if (number_of(other) == number_of(own) && other != own)
            pe_fail("mismatched collectives: PE %d called %s, but PE %d called %s%s", team->members[i],
                    call_name(kind_of(other)), nvshmem_my_pe(), call_name(kind_of(own)),
                    kind_of(other) == kind_of(own) ? " with other arguments" : "");
    }
    return true;
}

void barrier_pass(nvshmem_team_t team, int kind, uint64_t arguments)
{
    barrier_arrive(team, kind, arguments);
    HEDDLE_SHMEM_UNTIL(barrier_is_over(team));
}

static void watch_member(nvshmem_team_t handle, int index, Vigil *vigil)
{
    int own = pe.header->state.pe, other = pe.header->state.teams[handle].members[index];
    int kind = kind_of(vigil->arrival);
    bool has_finished = kind_of(arrival_of(TEAM_MANAGEMENT, other)) == CALL_FINALIZE;
    if (number_of(arrival_of(handle, index)) >= number_of(vigil->arrival))
        return;
    if (has_finished)
        pe_fail("PE %d has finished without matching the %s of PE %d", other, call_name(kind), own);
    if (kind == CALL_FINALIZE) /* One PE may well outlast the others. */
        return;
    if (patience_is_over(&vigil->patience))
        pe_fail("PE %d gave up after %.0f s of waiting in %s for PE %d", own, vigil->patience.elapsed, call_name(kind),
                other);
    if (patience_should_warn(&vigil->patience))
        diag_say("NVSHMEM: PE %d is still waiting in %s for PE %d", own, call_name(kind), other);
}

void barriers_watch(void)
{
    static Vigil vigils[HEDDLE_SHMEM_MAX_TEAMS];
    for (int handle = 0; handle < HEDDLE_SHMEM_MAX_TEAMS; handle++) {
        const HeddleShmemTeam *team = &pe.header->state.teams[handle];
        if (!(__atomic_load_n(&pe.header->used_teams, __ATOMIC_ACQUIRE) >> handle & 1))
            continue;
        uint64_t own = arrival_of(handle, team->index);
        if (vigils[handle].arrival != own)
            vigils[handle] = (Vigil){.arrival = own};
        patience_note(&vigils[handle].patience);
        for (int index = 0; index < team->size; index++)
            watch_member(handle, index, &vigils[handle]);
    }
}

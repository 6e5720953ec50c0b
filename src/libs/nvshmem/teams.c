/* A team's handle is the index of its record, which is the same on all its members. */
#include "libs/nvshmem/pe.h"

static_assert(HEDDLE_SHMEM_MAX_TEAMS == 64, "a word has a bit for each team");

/* Some members of a parent, by their places in it. */
typedef struct {
    int start, stride, size;
} Slice;

static int contexts[HEDDLE_SHMEM_MAX_TEAMS]; /* As configured. They have no effect. */

static void add_member(HeddleShmemTeam *team, int member)
{
    if (member == pe.header->state.pe)
        team->index = team->size;
    team->members[team->size++] = member;
}

void teams_start(void)
{
    HeddleShmem *state = &pe.header->state;
    for (int other = 0; other < state->pes; other++) {
        add_member(&state->teams[NVSHMEM_TEAM_WORLD], other);
        add_member(&state->teams[TEAM_MANAGEMENT], other);
        if (state->heaps[other])
            add_member(&state->teams[NVSHMEM_TEAM_SHARED], other);
        if (pe.neighbours[other])
            add_member(&state->teams[NVSHMEMX_TEAM_NODE], other);
    }
    pe.header->used_teams = low_bits(FIRST_FREE_TEAM);
}

/* A handle that no member of the parent uses, whose barriers start afresh. */
static nvshmem_team_t agree_on_handle(nvshmem_team_t parent)
{
    uint64_t used = 0;
    barrier_pass(parent, CALL_SPLIT, 0);
    for (int i = 0; i < team_of(parent)->size; i++)
        used |= nvshmem_uint64_g(&pe.header->used_teams, team_of(parent)->members[i]);
    nvshmem_team_t handle = ~used ? __builtin_ctzll(~used) : NVSHMEM_TEAM_INVALID;
    if (handle != NVSHMEM_TEAM_INVALID)
        memset(pe.header->arrivals[handle], 0, sizeof pe.header->arrivals[handle]);
    barrier_pass(parent, CALL_SPLIT, 0);
    return handle;
}

static bool lies_in(Slice slice, const HeddleShmemTeam *parent)
{
    int64_t last = slice.start + (int64_t)slice.stride * (slice.size - 1);
    return slice.size > 0 && (slice.stride || slice.size == 1) && MIN(slice.start, last) >= 0 &&
           MAX(slice.start, last) < parent->size;
}

/* Members may name different slices, if those do not overlap. */
static int split(nvshmem_team_t parent, Slice slice, const nvshmem_team_config_t *config, long mask,
                 nvshmem_team_t *made)
{
    HeddleShmem *state = &pe.header->state;
    nvshmem_team_t handle = agree_on_handle(parent);
    if (handle == NVSHMEM_TEAM_INVALID) {
        diag_say("NVSHMEM: more than %d teams are not supported", HEDDLE_SHMEM_MAX_TEAMS - FIRST_FREE_TEAM);
        return NVSHMEMX_ERROR_OUT_OF_MEMORY;
    }
    HeddleShmemTeam *team = &state->teams[handle];
    team->index = -1;
    for (int i = 0; i < slice.size; i++)
        add_member(team, team_of(parent)->members[slice.start + i * slice.stride]);
    if (team->index < 0) {
        team->size = 0;
        return NVSHMEMX_SUCCESS;
    }
    __atomic_fetch_or(&pe.header->used_teams, UINT64_C(1) << handle, __ATOMIC_RELEASE);
    contexts[handle] = config && mask & NVSHMEM_TEAM_NUM_CONTEXTS ? config->num_contexts : 0;
    *made = handle;
    return NVSHMEMX_SUCCESS;
}

int nvshmem_team_split_strided(nvshmem_team_t handle, int start, int stride, int size,
                               const nvshmem_team_config_t *config, long config_mask, nvshmem_team_t *team)
{
    HeddleShmemTeam *parent = team_of(handle);
    Slice slice = {start, stride, size};
    *team = NVSHMEM_TEAM_INVALID;
    return parent && lies_in(slice, parent) ? split(handle, slice, config, config_mask, team)
                                            : NVSHMEMX_ERROR_INVALID_VALUE;
}

int nvshmem_team_split_2d(nvshmem_team_t handle, int row_length, const nvshmem_team_config_t *row_config, long row_mask,
                          nvshmem_team_t *row, const nvshmem_team_config_t *column_config, long column_mask,
                          nvshmem_team_t *column)
{
    HeddleShmemTeam *parent = team_of(handle);
    *row = *column = NVSHMEM_TEAM_INVALID;
    if (!parent || row_length < 1)
        return NVSHMEMX_ERROR_INVALID_VALUE;
    int x = parent->index % row_length, row_start = parent->index - x;
    Slice across = {row_start, 1, MIN(row_length, parent->size - row_start)};
    Slice down = {x, row_length, (int)divide_up((uint64_t)(parent->size - x), (uint64_t)row_length)};
    return split(handle, across, row_config, row_mask, row) ?: split(handle, down, column_config, column_mask, column);
}

void nvshmem_team_destroy(nvshmem_team_t handle)
{
    if (handle == NVSHMEM_TEAM_INVALID)
        return;
    HeddleShmemTeam *team = team_of(handle);
    if (!team || handle < FIRST_FREE_TEAM)
        pe_fail("PE %d destroys team %d, which it did not make", pe.header->state.pe, handle);
    __atomic_fetch_and(&pe.header->used_teams, ~(UINT64_C(1) << handle), __ATOMIC_RELEASE);
    team->size = 0;
}

void nvshmem_team_get_config(nvshmem_team_t handle, nvshmem_team_config_t *config)
{
    if (team_of(handle))
        config->num_contexts = contexts[handle];
}
